"""Vocabulary and overlap of a default dataset, without designing or rendering a page.

    python scripts/dataset_variety.py 30000

Each row gets the brief, texts and split that `synth` would give it if every page passed cleaning.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache

from anypage.core.addresses import strings_of
from anypage.dataset import Row
from anypage.dataset.diversity import diversity
from anypage.dataset.folder import Folder
from anypage.dataset.writing import Entry
from anypage.synthesis.attempts import Attempt, Traits
from anypage.synthesis.briefs import Brief, brief_for, briefs
from anypage.synthesis.ledger import Ledger


@cache
def _entry(brief: Brief) -> Entry:
    texts = json.dumps({"texts": strings_of(brief.content())})
    return Entry(
        Row(idx="", width=1, height=1, html="", intention=brief.text, element_input=texts), b""
    )


def _rows(count: int, outcomes: Counter[str]) -> Iterator[Row]:
    ledger = Ledger(Folder("memory://variety"), deduplicates=False)
    while ledger.kept < count:
        page = ledger.attempted
        brief, traits = brief_for(page, seed=0), Traits((), "", 0)
        attempt = Attempt(
            page, page, 0, 0, subjects=brief.subjects(), entry=_entry(brief), traits=traits
        )
        entry = ledger.admit(attempt).entry
        outcomes[entry.row.split if entry else "crossing"] += 1
        if entry:
            yield entry.row


if __name__ == "__main__":
    outcomes: Counter[str] = Counter()
    print(diversity(_rows(int(sys.argv[1]), outcomes)))
    print(f"{len(briefs()):,} briefs;", dict(outcomes))
