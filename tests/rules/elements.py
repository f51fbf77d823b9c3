"""Grades the element reader on pages/*.txt: `python -m tests.reading.elements [FILE]...`.

A page is its size and then its texts in reading order, with model-labelled groupings:

    # Mains                                          a heading
    priced txv: Cod | with peas | £9 ; Eel | | £7    a role, its fields' letters, and records
    - Cash only                                      a text that stands alone

A page is read rightly if it has the right title and every text is grouped with the right others.
"""

import random
import sys
from pathlib import Path
from typing import NamedTuple

from anypage.core.canvas import Canvas
from anypage.core.requests import ComposeRequest, Look
from anypage.rules import read_elements

FILES = sorted(Path(__file__).with_name("pages").glob("*.txt"))
FIELDS = {
    "b": "brand", "k": "kicker", "i": "lead_in", "s": "subtitle", "l": "label", "t": "title",
    "x": "text", "v": "value", "n": "note", "p": "points", "c": "cell",
}  # fmt: skip


class Labelled(NamedTuple):
    """A text, its block's role, the field that it fills, and whether it opens a record."""

    text: str
    role: str
    field: str
    opens: bool


class Page(NamedTuple):
    size: str
    texts: list[Labelled]

    @property
    def title(self):
        return "\n".join(t.text for t in self.texts if (t.role, t.field) == ("head", "title"))


def pages(path):
    chunks = (chunk.splitlines() for chunk in path.read_text("utf-8").strip().split("\n\n"))
    return [Page(size, [t for line in lines for t in _labelled(line)]) for size, *lines in chunks]


def _labelled(line):
    if line.startswith("# "):
        yield Labelled(line[2:], "heading", "heading", True)
        return
    kind, records = ("loose x", line[2:]) if line.startswith("- ") else line.split(": ", 1)
    role, letters = kind.split()
    for record in records.split(" ; "):
        cells = [(n, cell.strip()) for n, cell in enumerate(record.split("|")) if cell.strip()]
        for n, cell in cells:
            yield Labelled(cell, role, FIELDS[letters[min(n, len(letters) - 1)]], n == cells[0][0])


def read(page, *, ordered=True):
    texts = [labelled.text for labelled in page.texts]
    if not ordered:
        random.Random(0).shuffle(texts)
    look = Look(canvas=Canvas.parse(page.size))
    return read_elements(ComposeRequest(tuple(texts), {}, look, ordered)).outline


def records(page):
    """The labelled records of several texts, other than the head."""
    found = []
    for labelled in page.texts:
        if labelled.opens:
            found.append([])
        found[-1] += [labelled.text] * (labelled.role != "head")
    return [record for record in found if len(record) > 1]


def groups(outline):
    """The texts that stand together. A heading counts as part of a paragraph or line below it."""
    for block in outline.blocks:
        yield from (list(row) for row in (block.header, *block.rows))
        for item in block.items:
            fields = (item.label, item.title, item.text, item.value, item.note, *item.points)
            texts = [line for field in fields if field for line in field.split("\n")]
            is_headed = block.heading and item is block.items[0] and len(texts) == 1
            yield from (texts, [block.heading, *texts]) if is_headed else [texts]


def misses(page):
    """The title if it is wrong, and each record that is split up or joined by a stranger."""
    outline = read(page)
    found = [sorted(group) for group in groups(outline)]
    wrong = [record for record in records(page) if sorted(record) not in found]
    return [outline.title] * (outline.title != page.title) + wrong


def main(paths):
    for path in paths:
        cases = pages(path)
        missed = [misses(page) for page in cases]
        total = sum(len(records(page)) for page in cases)
        split = sum(isinstance(miss, list) for page in missed for miss in page)
        titles = sum(read(page).title == page.title for page in cases)
        shuffled = sum(read(page, ordered=False).title == page.title for page in cases)
        print(
            f"{path.name} whole page {missed.count([])}/{len(cases)}, title {titles}/{len(cases)}, "
            f"record {total - split}/{total}, title when shuffled {shuffled}/{len(cases)}"
        )


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or FILES)
