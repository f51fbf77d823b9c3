"""Outline mode: the model writes the content, held to the user's facts, for the composer."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from anypage.core.outline import Block, Item, Outline
from anypage.core.requests import ComposeRequest, MakeRequest
from anypage.generation.checks import facts_in, words_of
from anypage.generation.session import Attempt, Session
from anypage.models import Reply
from anypage.prompts.outlines import example_outline, keyed_texts, outline_messages, read_outline
from anypage.rules.entities import number_in
from anypage.rules.result import strings_of

_HEAD = ("brand", "kicker", "lead_in", "title", "subtitle")
_ITEM = ("label", "title", "text", "value", "note")
_KEPT_WORDS = 0.6  # a phrase of the brief is lost if fewer of its words than this remain
_ECHO_CHARS = 60
_Mended = tuple[Outline, list[str]]


def write_outline(
    session: Session, request: MakeRequest | ComposeRequest, read: Outline
) -> Outline:
    """The model's outline. What it still loses of `read`, the reader's own, is put back."""

    def judge(replies: Sequence[tuple[int, Reply]]) -> list[Attempt[_Mended]]:
        return [_attempt(reply, request, read) for _, reply in replies]

    outline, problems = session.solve([outline_messages(request)], judge, json=True)[0][0]
    for problem in problems:
        session.note(f"Mended in the model's outline: {problem}")
    codes = (block for block in read.blocks if block.role == "qr")
    return replace(outline, blocks=(*outline.blocks, *codes), figures=read.figures, lang=read.lang)


def strings_in(outline: Outline) -> list[str]:
    """Every text that an outline prints, without placeholders in square brackets."""
    printed = replace(outline, blocks=tuple(b for b in outline.blocks if b.role != "qr"))
    lines = (line for text in strings_of(printed) for line in text.split("\n"))
    return [line for line in lines if line[:1] + line[-1:] not in ("", "[]")]


def _attempt(
    reply: Reply, request: MakeRequest | ComposeRequest, read: Outline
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
    if not strings_in(own):
        return Attempt(reply.text[:300], ("the outline holds nothing of the request",))
    problems += lost
    return Attempt(reply.text, tuple(problems), (outline, problems), (len(problems),))


def _without_inventions(outline: Outline, brief: str) -> _Mended:
    """Drop each text with a number or address of its own, or that echoes the prompt."""
    known, problems = facts_in(brief), []
    example = {text for text in strings_in(example_outline()) if " " in text and text not in brief}

    def keep(text: str) -> str:
        if text in example or facts_in(text) - known:
            problems.append(f'"{text}" is not from the brief')
            return ""
        if len(text) > _ECHO_CHARS and brief.startswith(text[:_ECHO_CHARS]):
            problems.append(f'"{text[:_ECHO_CHARS]}…" repeats the request')
            return ""
        return text

    # The composer numbers steps itself, and a model's numbers would count as invented.
    blocks = tuple(
        replace(b, items=tuple(replace(i, label="") for i in b.items)) if b.role == "steps" else b
        for b in outline.blocks
    )
    return _rewritten(replace(outline, blocks=blocks), keep), problems


def _with_facts(outline: Outline, read: Outline) -> _Mended:
    """Add the parts of the reader's outline that the model's lacks."""
    said = "\n".join(strings_in(outline))
    facts, words, lost = facts_in(said), words_of(said), []

    def is_lost(part: Outline) -> bool:
        text = " ".join(strings_in(part))
        wanted = words_of(text)
        if facts_in(text) <= facts and len(wanted & words) >= _KEPT_WORDS * len(wanted):
            return False
        lost.append(f'"{text}" from the brief is missing')
        return True

    head: dict[str, Any] = {"title": outline.title or read.title}
    blocks, restored = list(outline.blocks), []
    for name in _HEAD:
        if is_lost(Outline(title=(text := getattr(read, name)))):
            if name == "title" or not getattr(outline, name):
                head[name] = text
            else:
                blocks.insert(0, Block("paragraph", items=(Item(text=text),)))
    for block in read.blocks:
        # A label, such as "Date", may be the reader's own word.
        items = tuple(
            item for item in block.items if block.role != "qr" and is_lost(_alone(block, item))
        )
        table = is_lost(Outline(blocks=(Block(block.role, rows=block.rows),)))
        if items or table:
            restored.append(replace(block, items=items, rows=block.rows if table else ()))
    blocks = [_without_repeats(block, restored) for block in blocks]
    for block in restored:
        _restore(blocks, block)
    kept = tuple(block for block in blocks if block.items or block.rows or block.header)
    return replace(outline, **head, blocks=kept), lost


def _without_repeats(block: Block, restored: Sequence[Block]) -> Block:
    """A block of facts without any that a restored one states in full: "Friday", "Every Friday"."""
    whole = [words_of(item.value) for other in restored for item in other.items]

    def is_repeat(item: Item) -> bool:
        words = words_of(item.value)
        return block.role == "facts" and any(words and words < other for other in whole)

    return replace(block, items=tuple(item for item in block.items if not is_repeat(item)))


def _alone(block: Block, item: Item) -> Outline:
    unlabelled = replace(item, label="") if block.role in ("facts", "contacts", "steps") else item
    return Outline(blocks=(Block(block.role, items=(unlabelled,)),))


def _restore(blocks: list[Block], missing: Block) -> None:
    for index, block in enumerate(blocks):
        if (
            block.role == missing.role
            and not missing.rows
            and missing.heading in ("", block.heading)
        ):
            blocks[index] = replace(block, items=block.items + missing.items)
            return
    blocks.append(missing)


def _with_texts(
    outline: Outline, keyed: dict[str, str]
) -> tuple[Outline, list[str], dict[str, str]]:
    """The outline with each key replaced by its text, once; and the texts that are left over."""
    unused, problems = dict(keyed), []

    def place(written: str) -> str:
        key = next((k for k, text in unused.items() if written in (k, text)), None)
        if key is None:
            problems.append(f'"{written}" is not a key, or is used twice')
        return unused.pop(key) if key else ""

    return _rewritten(outline, place), problems, unused


def _rewritten(outline: Outline, change: Callable[[str], str]) -> Outline:
    """The outline with `change` applied to each text in reading order, less what that empties."""

    def each(text: str) -> str:
        return change(text) if text else ""

    head: dict[str, Any] = {name: each(getattr(outline, name)) for name in _HEAD}
    blocks = (block for old in outline.blocks for block in _rewritten_block(old, each))
    return replace(outline, **head, blocks=tuple(blocks))


def _rewritten_block(block: Block, change: Callable[[str], str]) -> Iterator[Block]:
    heading = change(block.heading)
    header, *rows = (tuple(map(change, row)) for row in (block.header, *block.rows))
    items = tuple(filter(None, map(partial(_rewritten_item, change, block.role), block.items)))
    if items or any(map(any, (header, *rows))):
        kept = tuple(row for row in rows if any(row))
        yield replace(block, heading=heading, items=items, header=header, rows=kept)
    elif heading and heading != block.heading:  # a key that must be printed somewhere
        yield Block("paragraph", items=(Item(title=heading),))


def _rewritten_item(change: Callable[[str], str], role: str, item: Item) -> Item | None:
    fields: dict[str, Any] = {name: change(getattr(item, name)) for name in _ITEM}
    points = tuple(filter(None, map(change, item.points)))
    # A label that the model wrote means nothing once its value is gone.
    orphan = item.value and not fields["value"] and fields["label"] == item.label
    if not (points or any(text for name, text in fields.items() if name != "label" or not orphan)):
        return None
    number = number_in(fields["value"]) if role == "chart" else None
    return replace(item, **fields, points=points, number=number)
