"""A page's content, as a template claims it part by part."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from anypage.core.addresses import HEAD_FIELDS, texts_in, walk
from anypage.core.content import Block, Figure, Item, Text, plain
from anypage.design.job import Job
from anypage.design.portions import Portion

_SHORT_ITEMS, _SHORT_LENGTH = 5, 420  # a block within both is about eight lines
_ONE_LINE = 70
_HOOK_ROLES = ("offer", "facts", "figures", "contacts", "priced", "paragraph", "tags", "list")
# After the last heading, and without one of their own, these speak for the whole page.
_CLOSING_ROLES = ("facts", "contacts", "offer", "qr", "note", "signatures")


class Claims:
    """What is still unclaimed. Whatever a template does not claim comes out of `rest`."""

    def __init__(self, job: Job, portion: Portion) -> None:
        self._job, self._portion = job, portion
        self._blocks = list(portion.blocks)
        opening = portion.number == 1 or (
            portion.flow is None and not portion.slide
        )  # or a second side
        self._lines = set(HEAD_FIELDS if opening else ())
        self._photos = list(job.photos if opening else ())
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
        groups = [
            group
            for group in _sections(self._blocks)
            if _among(group[0].role, roles) and _among(group[0].place, place)
            if (not longest or length(group) <= longest) and (headed or not group[0].heading)
        ]
        taken = [block for group in groups[:most] for block in group]
        ids = {block.id for block in taken}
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
            groups, starts, done = _sections(blocks), [], 0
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

    def _pluck(self, wanted: Callable[[Item], bool], roles: str, longest: int) -> Item | None:
        for index, block in enumerate(self._blocks):
            if not _among(block.role, roles) or block.place == "back":
                continue
            for item in block.items:
                alone = not (block.heading or item.items or item.image)
                if alone and wanted(item) and length(item) <= longest:
                    left = replace(block, items=tuple(i for i in block.items if i is not item))
                    self._blocks[index : index + 1] = [left] if left.items or left.totals else []
                    return item
        return None


def length(what: Block | Item | Sequence[Block | Item] | None) -> int:
    """The number of characters that a block or item, or a list of them, prints."""
    if isinstance(what, Block | Item):
        inner = (*what.items, *what.totals) if isinstance(what, Block) else what.items
        return sum(len(plain(text)) for part in (what, *walk(inner)) for _, text in texts_in(part))
    return sum(map(length, what or ()))


def is_short(block: Block) -> bool:
    """Whether a block is better moved whole than parted by the end of a column or page."""
    return len(block.items) <= _SHORT_ITEMS and length(block) <= _SHORT_LENGTH


def _stands_alone(item: Item) -> bool:
    """Whether it is the hook, and no part of the when and where, which stay together."""
    return item.hook and item.kind not in ("date", "time", "place")


def _among(word: str, words: str) -> bool:
    return not words or word in words.split()


def _sections(blocks: Sequence[Block]) -> list[list[Block]]:
    """Blocks in runs that belong together: a heading, and what stands under it."""
    last_heading = max((n for n, block in enumerate(blocks) if block.heading), default=0)
    groups: list[list[Block]] = []
    for n, block in enumerate(blocks):
        head = groups[-1][0] if groups else block
        closes = n > last_heading and block.role in _CLOSING_ROLES
        # An address under "Find us" goes on with the phone number after it.
        if block.role == "contacts" and head.role == "paragraph" and length(head) <= _ONE_LINE:
            closes = False
        is_under = block.level > head.level if block.heading else not closes
        if (
            groups
            and head.heading
            and is_under
            and block.place == head.place
            and not block.new_page
        ):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups
