"""Outline mode: the model writes the Content, held to the user's facts, for a built-in design."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from anypage.core.addresses import HEAD_FIELDS, ITEM_FIELDS
from anypage.core.content import Block, Content, Item, Text, plain
from anypage.core.content_json import checked
from anypage.core.requests import ComposeRequest, MakeRequest
from anypage.generation.checks import facts_in, printed_texts, words_of
from anypage.generation.session import Attempt, Session
from anypage.models import Reply
from anypage.prompts.outlines import example_outline, keyed_texts, outline_messages, read_outline
from anypage.reading.values import kind_of

_KEPT_WORDS = 0.6  # a phrase of the brief is lost if fewer of its words than this remain
_ECHO_CHARS = 60
_Mended = tuple[Content, list[str]]


def write_outline(
    session: Session, request: MakeRequest | ComposeRequest, read: Content
) -> Content:
    """The model's content. What it still loses of `read`, the reader's own, is put back."""

    def judge(replies: Sequence[tuple[int, Reply]]) -> list[Attempt[_Mended]]:
        return [_attempt(reply, request, read) for _, reply in replies]

    outline, problems = session.solve([outline_messages(request)], judge, json=True)[0][0]
    for problem in problems:
        session.note(f"Mended in the model's outline: {problem}")
    # In `compose` every text has been placed by its key, and the reader's blocks would repeat some.
    codes = [b for b in read.blocks if b.role == "qr" and isinstance(request, MakeRequest)]
    head: dict[str, Any] = {name: getattr(outline, name) for name in HEAD_FIELDS}
    return checked(replace(read, **head, blocks=(*outline.blocks, *codes)))


def _attempt(
    reply: Reply, request: MakeRequest | ComposeRequest, read: Content
) -> Attempt[_Mended]:
    written = None if reply.cut_off else read_outline(reply.text)
    if written is None:
        problem = "the reply was cut off; be briefer" if reply.cut_off else "the reply is not JSON"
        return Attempt(reply.text[:300], (problem,))
    if isinstance(request, MakeRequest):
        own, problems = _without_inventions(written, request.brief)
        outline, lost = _with_facts(own, read)
    else:
        own, problems, unused = _with_texts(written, keyed_texts(request))
        rest = Block("paragraph", items=tuple(Item(text=text) for text in unused.values()))
        outline = replace(own, blocks=(*own.blocks, rest) if unused else own.blocks)
        lost = [f'{key} ("{text}") is not used' for key, text in unused.items()]
    if not printed_texts(own):
        return Attempt(reply.text[:300], ("the outline holds nothing of the request",))
    problems += lost
    return Attempt(reply.text, tuple(problems), (outline, problems), (len(problems),))


def _without_inventions(outline: Content, brief: str) -> _Mended:
    """Drop each text with a number or address of its own, or that echoes the prompt."""
    known, problems = facts_in(brief), []
    example = {t for t in printed_texts(example_outline()) if " " in t and t not in brief}

    def keep(text: str) -> str:
        if text in example or facts_in(text) - known:
            problems.append(f'"{text}" is not from the brief')
            return ""
        if len(text) > _ECHO_CHARS and brief.startswith(text[:_ECHO_CHARS]):
            problems.append(f'"{text[:_ECHO_CHARS]}…" repeats the request')
            return ""
        return text

    # A design numbers steps itself, and a model's numbers would count as invented.
    blocks = tuple(
        replace(b, items=tuple(replace(i, label="") for i in b.items)) if b.role == "steps" else b
        for b in outline.blocks
    )
    return _rewritten(replace(outline, blocks=blocks), keep), problems


def _with_facts(outline: Content, read: Content) -> _Mended:
    """Add the parts of the reader's content that the model's lacks."""
    said = "\n".join(printed_texts(outline))
    facts, words, lost = facts_in(said), words_of(said), []

    def is_lost(part: Content) -> bool:
        text = " ".join(printed_texts(part))
        wanted = words_of(text)
        if facts_in(text) <= facts and len(wanted & words) >= _KEPT_WORDS * len(wanted):
            return False
        lost.append(f'"{text}" from the brief is missing')
        return True

    head: dict[str, Any] = {"title": outline.title or read.title}
    blocks, restored = list(outline.blocks), []
    for name in HEAD_FIELDS:
        if is_lost(Content(title=(text := getattr(read, name)))):
            if name == "title" or not getattr(outline, name):
                head[name] = text
            else:
                blocks.insert(0, Block("paragraph", items=(Item(text=text),)))
    for block in read.blocks:
        if block.role in ("table", "week"):  # its rows mean nothing apart
            rows = replace(block, heading="", header=(), totals=())
            if block.totals or is_lost(Content(blocks=(rows,))):
                blocks = [other for other in blocks if not _restates(other, rows)]
                restored.append(block)
        elif items := tuple(item for item in block.items if is_lost(_alone(block, item))):
            restored.append(replace(block, items=items))
    blocks = [_without_repeats(block, restored) for block in blocks]
    for block in restored:
        _restore(blocks, block)
    return replace(outline, **head, blocks=tuple(block for block in blocks if block.items)), lost


def _restates(block: Block, table: Block) -> bool:
    """Whether a model's block is its own version of a table that the reader has whole."""
    own, theirs = (
        words_of(" ".join(printed_texts(Content(blocks=(replace(b, heading="", header=()),)))))
        for b in (block, table)
    )
    return len(own & theirs) >= _KEPT_WORDS * len(own)


def _without_repeats(block: Block, restored: Sequence[Block]) -> Block:
    """A block of facts without any that a restored one states in full: "Friday", "Every Friday"."""
    whole = [words_of(plain(item.value)) for other in restored for item in other.items]

    def is_repeat(item: Item) -> bool:
        words = words_of(plain(item.value))
        return block.role == "facts" and any(words and words < other for other in whole)

    return replace(block, items=tuple(item for item in block.items if not is_repeat(item)))


def _alone(block: Block, item: Item) -> Content:
    # A label, such as "Date", may be the reader's own word.
    unlabelled = replace(item, label="") if block.role in ("facts", "contacts", "steps") else item
    return Content(blocks=(Block(block.role, items=(unlabelled,)),))


def _restore(blocks: list[Block], missing: Block) -> None:
    for index, block in enumerate(blocks):
        is_same = block.role == missing.role and missing.heading in ("", block.heading)
        if is_same and block.role != "table":
            blocks[index] = replace(block, items=block.items + missing.items)
            return
    blocks.append(missing)


def _with_texts(
    outline: Content, keyed: dict[str, str]
) -> tuple[Content, list[str], dict[str, str]]:
    """The outline with each key replaced by its text, once; and the texts that are left over."""
    unused, problems = dict(keyed), []

    def place(written: str) -> str:
        key = next((k for k, text in unused.items() if written in (k, text)), None)
        if key is None:
            problems.append(f'"{written}" is not a key, or is used twice')
        return unused.pop(key) if key else ""

    return _rewritten(outline, place), problems, unused


def _rewritten(outline: Content, change: Callable[[str], str]) -> Content:
    """The outline with `change` applied to each text in reading order, less what that empties."""

    def each(text: Text) -> str:
        return change(plain(text)) if text else ""

    head: dict[str, Any] = {name: each(getattr(outline, name)) for name in HEAD_FIELDS}
    blocks = (block for old in outline.blocks for block in _rewritten_block(old, each))
    return replace(outline, **head, blocks=tuple(blocks))


def _rewritten_block(block: Block, change: Callable[[Text], str]) -> Iterator[Block]:
    heading, header = change(block.heading), tuple(map(change, block.header))
    if items := _rewritten_items(block.items, change):
        yield replace(block, heading=heading, items=items, header=header)
    elif keys := [
        text for text in (heading, *header) if text not in ("", block.heading, *block.header)
    ]:
        yield Block("paragraph", items=tuple(Item(title=text) for text in keys))  # they must print


def _rewritten_items(items: Sequence[Item], change: Callable[[Text], str]) -> tuple[Item, ...]:
    kept = []
    for item in items:
        fields: dict[str, Any] = {name: change(getattr(item, name)) for name in ITEM_FIELDS}
        cells, nested = tuple(map(change, item.cells)), _rewritten_items(item.items, change)
        # A label that the model wrote means nothing once its value is gone.
        orphan = item.value and not fields["value"] and fields["label"] == item.label
        if nested or any(cells) or any(t for n, t in fields.items() if n != "label" or not orphan):
            kind = kind_of(fields["value"])
            kept.append(replace(item, **fields, cells=cells, items=nested, kind=kind))
    return tuple(kept)
