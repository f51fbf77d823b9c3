"""Labelled examples: ours and the user's, and which of ours are held out."""

import csv
import re
import zlib
from pathlib import Path
from typing import NamedTuple, cast

from msgspec.structs import replace

from anypage.core.content import Mood, Subject
from anypage.core.errors import InputError
from anypage.core.files import read_text
from anypage.reading.tagger.labels import Tagging, parse_labelled
from anypage.resources.catalog.categories import find_category

_HERE = Path(__file__).parent
#: One example in this many is never trained on.
_HELD_OUT_EVERY = 16


class Example(NamedTuple):
    """A text and its labels. Only some have had their mood and subject judged."""

    text: str
    tagging: Tagging
    has_occasion: bool = False
    source: str = ""  # its file's name


def your_examples(path: Path) -> list[Example]:
    """The examples in a user's file, with each category under its name in the catalog."""
    examples = []
    for example in _read(path):
        category = example.tagging.category and find_category(example.tagging.category).name
        examples.append(example._replace(tagging=replace(example.tagging, category=category)))
    return examples


def _read(path: Path) -> list[Example]:
    labelled = read_text(path)
    try:
        found = [Example(*pair, source=path.name) for pair in parse_labelled(labelled)]
    except InputError as error:
        raise InputError(f"In {path}: {error}") from error
    for text, tagging, *_ in found:
        if re.search(r"\[\+?[a-z]+ ", text):
            raise InputError(f"In {path}, {text[:40]!r} has an open bracket; close it on its line.")
        if sum(span.role == "title" for span in tagging.spans) > 1:
            raise InputError(f"In {path}, {text[:40]!r} has two titles; mark one of them as sub.")
    return [example for example in found if example.text]


def our_examples() -> tuple[list[Example], list[Example]]:
    """The examples that come with anypage: those to train on, and those held out."""
    files = {path.stem: _read(path) for path in sorted(_HERE.glob("briefs/*.txt"))}
    rows = (_HERE / "occasions.tsv").read_text("utf-8").splitlines()[1:]
    for name, index, mood, subject in csv.reader(rows, delimiter="\t"):
        example = files[name][int(index)]
        tagging = replace(example.tagging, mood=cast(Mood, mood), subject=cast(Subject, subject))
        files[name][int(index)] = example._replace(tagging=tagging, has_occasion=True)
    examples = [example for file in files.values() for example in file]
    return [e for e in examples if not _is_held_out(e)], [e for e in examples if _is_held_out(e)]


def _is_held_out(example: Example) -> bool:
    """Decided by the text alone, so that new examples and mended labels move nothing."""
    return zlib.crc32(example.text.encode()) % _HELD_OUT_EVERY == 0
