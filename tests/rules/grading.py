"""Grades the brief reader on briefs/*.toml: `python -m tests.reading.grading [FILE]...`.

A case gives a brief's `form` and `title`, `facts` that must be printed, and no more often
than the brief has them (a link may be in a QR code too), `pairs` that must share
an item or a table row, and words that must stay `unprinted`. Letter case is ignored.
"""

import sys
import tomllib
from collections import Counter
from pathlib import Path

from anypage.core.requests import MakeRequest
from anypage.resources.catalog.categories import find_category
from anypage.rules import read_brief
from anypage.rules.result import strings_of

FILES = sorted(Path(__file__).with_name("briefs").glob("*.toml"))


def cases(path):
    return tomllib.loads(path.read_text("utf-8"))["briefs"]


def rows_of(outline):
    """The words that stand together: each item with its heading, and each table row."""
    for block in outline.blocks:
        for row in block.rows:
            cells = zip(block.header[1:], row[1:], strict=False)
            is_week = block.role == "week"
            yield from (
                (f"{day} {row[0]} {cell}" for day, cell in cells) if is_week else [" ".join(row)]
            )
        for item in block.items:
            fields = (item.label, item.title, item.text, item.value, item.note, *item.points)
            yield " ".join((block.heading, *fields))


def checks(case):
    """Each expectation of a case, as its kind, its subject and whether it is met."""
    reading = read_brief(MakeRequest(case["brief"]))
    outline, brief = reading.outline, case["brief"].casefold()
    page = "\n".join(strings_of(outline)).casefold()
    rows = [row.casefold() for row in rows_of(outline)]
    prices = [second.casefold() for _, second in case.get("pairs", ())]
    yield "form", case["form"], find_category(reading.look.category).form == case["form"]
    if "title" in case:
        yield "title", case["title"], outline.title.casefold() == case["title"].casefold()
    for fact in case.get("facts", ()):
        yield (
            "fact",
            fact,
            1
            <= page.count(fact.casefold())
            <= max(1, brief.count(fact.casefold())) + ("." in fact),
        )
    for pair in case.get("pairs", ()):
        together = [row for row in rows if all(part.casefold() in row for part in pair)]
        # A sentence that merely holds the whole list has paired nothing.
        is_own = any(sum(other in row for other in set(prices)) <= 3 for row in together)
        yield "pair", pair, is_own
    for words in case.get("unprinted", ()):
        yield "unprinted", words, words.casefold() not in page


def main(paths):
    for path in paths:
        total, met = Counter(), Counter()
        for case in cases(path):
            results = list(checks(case))
            results.append(("whole brief", "", all(is_met for *_, is_met in results)))
            for kind, _, is_met in results:
                total[kind] += 1
                met[kind] += is_met
        print(path.name, ", ".join(f"{kind} {met[kind]}/{total[kind]}" for kind in total))


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or FILES)
