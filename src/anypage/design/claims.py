"""A page's content, as a template claims it part by part."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from anypage.core.addresses import HEAD_FIELDS
from anypage.core.content import Block, Figure, Item, Text
from anypage.design.job import Job
from anypage.design.paging import pages_of
from anypage.design.portions import Portion
from anypage.design.sections import CLOSING_ROLES, length, sections

_HOOK_ROLES = ("offer", "facts", "figures", "contacts", "priced", "paragraph", "tags", "list")
_WHEN_AND_WHERE = ("date", "time", "place")
_SET_APART = ("back", "translation")  # claimed only whole, and by the name of their place


class Claims:
    """What is still unclaimed. Whatever a template does not claim comes out of `rest`.

    So do the `pinned` blocks, whatever it claims. `moved` has the ids of those that it touched.
    """

    def __init__(self, job: Job, portion: Portion, pinned: frozenset[str] = frozenset()) -> None:
        self._job, self._portion = job, portion
        self._blocks = list(portion.blocks)
        is_second_side = portion.flow is None and not (portion.slide or portion.leaf)
        opening = portion.number == 1 or is_second_side
        self._lines = set(HEAD_FIELDS if opening else ())
        photos = job.photos if opening else ()
        self._photos = list(photos if portion.photos is None else portion.photos)
        self._pinned = {block.id for block in self._blocks if block.place in _SET_APART} | pinned
        if portion.flow is not None:  # what is claimed is printed on the first page
            self._pinned |= {block.id for page in pages_of(self._blocks)[1:] for block in page}
        if portion.leaf:
            self._pinned = set()
        self.moved: set[str] = set()
        self._logos_shown = False
        self.flowed: tuple[Block, ...] = ()

    def head_line(self, field: str) -> Text:
        """Claim one line of the head. It is empty a second time."""
        if field not in self._lines:
            return ""
        self._lines.remove(field)
        text: Text = getattr(self._job.content, field)
        return text

    def take(
        self,
        roles: str = "",
        place: str = "",
        most: int = 99,
        longest: int = 0,
        headed: bool = True,
    ) -> list[Block]:
        """Claim up to `most` blocks of these roles and places, of at most `longest` characters.

        A block that stands under another's heading stays with it.
        """
        if place in _SET_APART:
            taken = [block for block in self._blocks if block.place == place]
        else:
            groups = [
                group
                for group in sections(self._blocks)
                if _among(group[0].role, roles) and _among(group[0].place, place)
                if (not longest or length(group) <= longest) and (headed or not group[0].heading)
                if self._pinned.isdisjoint(block.id for block in group)
                if not self._would_cover(group[0])
            ]
            taken = []
            for group in groups[:most]:
                follows = (
                    taken and self._blocks.index(group[0]) - self._blocks.index(taken[-1]) == 1
                )
                if follows or not (taken and _would_mislead(taken[-1], group[0])):
                    taken += group
        ids = {block.id for block in taken}
        self.moved |= ids
        self._blocks = [block for block in self._blocks if block.id not in ids]
        return taken

    def pluck(self, kinds: str = "", roles: str = "", longest: int = 60) -> Item | None:
        """Claim the first short item of these kinds and roles that can stand without its block."""
        return self._pluck(
            lambda item: _among(item.kind, kinds), roles or "facts contacts", longest
        )

    def hook(self, longest: int = 70) -> Item | None:
        """Claim the item that must be seen first, or else a short offer."""
        marked = self._pluck(_stands_alone, " ".join(_HOOK_ROLES), longest)
        return marked or self._pluck(lambda _: True, "offer", longest)

    def rest(self) -> list[Block]:
        """Claim every block that is left."""
        taken, self._blocks = self._blocks, []
        return taken

    def panels(self, count: int) -> list[list[Block]]:
        """Claim the rest as `count` runs: at the content's own breaks, or else of like length."""
        blocks = self.rest()
        starts = [n for n, block in enumerate(blocks) if block.new_page and n]
        if len(starts) != count - 1:
            groups, starts, done = sections(blocks), [], 0
            weights = [
                length(group) + 60 * sum(len(b.items) for b in group) ** 0.8 for group in groups
            ]
            for n, group in enumerate(groups):
                due = sum(weights[:n]) + weights[n] / 2 > sum(weights) * (len(starts) + 1) / count
                if n and len(starts) < count - 1 and (due or len(groups) - n < count - len(starts)):
                    starts.append(done)
                done += len(group)
        edges = [0, *starts, *[len(blocks)] * (count - len(starts))]
        return [blocks[edges[n] : edges[n + 1]] for n in range(count)]

    def photos(self, most: int = 999) -> list[Figure]:
        """Claim up to `most` of the user's photos."""
        taken, self._photos = self._photos[:most], self._photos[most:]
        return taken

    def logo_list(self) -> Sequence[Figure]:
        """Claim the logos, which every page may show."""
        shown, self._logos_shown = self._logos_shown, True
        return () if shown else self._job.logos

    def flowing(self, blocks: Sequence[Block]) -> Sequence[Block]:
        """The share of `blocks` that falls on this page."""
        self.flowed = tuple(blocks)
        return blocks if self._portion.flow is None else self._portion.flow

    def has(self, what: str) -> bool:
        """Whether any of these head lines, roles, `photo` or `logo` is still unclaimed."""
        left = {field for field in self._lines if getattr(self._job.content, field)}
        left |= {block.role for block in self._blocks}
        left |= {"photo"} if self._photos else set()
        left |= {"logo"} if self._job.logos and not self._logos_shown else set()
        return not left.isdisjoint(what.split())

    def _would_cover(self, block: Block) -> bool:
        """Whether facts, which go to the top, would put their heading over words that have none."""
        if block.role != "facts" or not block.heading:
            return False
        earlier = sections(self._blocks[: self._blocks.index(block)])
        return any(not (first.heading or first.role in CLOSING_ROLES) for first, *_ in earlier)

    def _pluck(self, wanted: Callable[[Item], bool], roles: str, longest: int) -> Item | None:
        # What stands under a heading or an introduction is about that, and not about the page.
        for block in (group[0] for group in sections(self._blocks)):
            if not _among(block.role, roles) or block.heading or block.id in self._pinned:
                continue
            for item in block.items:
                alone = not (item.items or item.image) and length(item) <= longest
                if alone and wanted(item) and _can_leave(item, block):
                    left = replace(block, items=tuple(i for i in block.items if i is not item))
                    index = self._blocks.index(block)
                    self._blocks[index : index + 1] = [left] if left.items or left.totals else []
                    self.moved.add(block.id)
                    return item
        return None


def _stands_alone(item: Item) -> bool:
    """Whether it is the hook, and no part of the when and where, which stay together."""
    return item.hook and item.kind not in _WHEN_AND_WHERE


def _among(word: str, words: str) -> bool:
    return not words or word in words.split()


def _can_leave(item: Item, block: Block) -> bool:
    """Whether every fact of the block still reads as it did, once this one stands elsewhere."""
    if block.role not in ("facts", "contacts"):
        return True
    at = block.items.index(item)
    before, after = block.items[max(0, at - 1) : at], block.items[at + 1 : at + 2]
    is_under_label = any(other.label for other in before)
    # A date, time or place without a label is read with the label over it: "RSVP by", "Ceremony".
    if after and not after[0].label and (is_under_label or item.label):
        return not item.label and after[0].kind not in _WHEN_AND_WHERE
    if item.kind == "date":  # of two dates, neither can stand for the page unless it is labelled
        dates = [other for other in block.items if other.kind == "date"]
        is_only = all(other.label for other in dates[1:])
        return item is dates[0] and is_only and (bool(item.label) or not is_under_label)
    return True


def _would_mislead(before: Block, block: Block) -> bool:
    """Whether a block that opens with a bare fact would seem to go on from another's label."""
    is_labelled = bool(before.heading or (before.items and before.items[-1].label))
    opening = block.items[0] if block.items and not block.heading else Item(label="-")
    return is_labelled and not opening.label and opening.kind in _WHEN_AND_WHERE
