import json
import re
from collections import Counter
from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

import anypage
from anypage import browser, quality
from anypage.core.content import Subject
from anypage.dataset import Dataset, Row
from anypage.dataset.diversity import Diversity, diversity
from anypage.dataset.folder import Folder
from anypage.dataset.meaning import Meaning
from anypage.dataset.writing import Entry
from anypage.design.alt_text import _drawings, color_name
from anypage.design.samples import sample_page
from anypage.design.strict import to_strict
from anypage.evaluation.reading import reading_scores
from anypage.quality.goal import words_in
from anypage.quality.strict import STRICT_STYLES
from anypage.resources.catalog.categories import find_category
from anypage.synthesis.attempts import Attempt, Traits
from anypage.synthesis.briefs import brief_for, briefs, nearest_brief
from anypage.synthesis.cleaning import broken_rules
from anypage.synthesis.ledger import Ledger
from tests.support.synthetic import plain_page


@pytest.fixture(scope="module")
def designed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("designed")
    anypage.synth(6, folder, variations=2, renders=False)
    return Dataset(folder)


def test_default_rows_are_sound_designs_of_what_their_briefs_ask(designed):
    rows = list(designed)
    layouts = browser.measure(list(map(designed.page, rows)))
    assert all(map(quality.is_sound, layouts))
    assert len({row.html for row in rows}) == 6 > len({(r.intention, r.split) for r in rows})
    for row, layout in zip(rows, layouts, strict=True):
        meaning = msgspec.json.decode(row.meaning, type=Meaning)
        assert set(words_in(meaning.headlines[0])) <= set(words_in(row.intention))
        assert reading_scores(layout, meaning)["headline"] > 0
        assert "data-" not in row.html and json.loads(row.provenance)["design"]


def test_alt_text_says_what_a_picture_shows_and_how(designed):
    alts = [alt for row in designed for alt in re.findall('alt="(.*?)"', row.html)]
    assert alts and all(len(alt.split()) >= 12 for alt in alts)
    names = [color_name(color) for color in ((20, 30, 90), (255, 244, 214), (200, 30, 30))]
    assert names == ["navy", "cream", "red"]


def test_bleeding_ornament_and_spacers_survive_the_papers_rules():
    pages = to_strict([sample_page("event-rainbow"), sample_page("prices-ledger")])
    assert list(map(broken_rules, browser.measure(pages, styles=STRICT_STYLES))) == [{}, {}]


def test_every_subjects_drawing_is_described():
    assert set(_drawings()) == set(get_args(Subject)) - {""}


def test_every_brief_is_used_before_any_comes_again():
    assert len({id(brief_for(page, 3)) for page in range(len(briefs()))}) == len(briefs()) > 2000


def test_the_users_metadata_gets_a_brief_on_its_subject():
    brief = nearest_brief(find_category("service flyer"), "dog walking and puppy visits", 1)
    assert re.search("dog|pupp", brief.text, re.IGNORECASE)


def admitted(ledger, page, *subjects):
    entry = Entry(Row(idx=f"{page}", width=9, height=9, html=""), b"")
    traits = Traits((page,), "", 1)
    attempt = ledger.admit(Attempt(page, page, 0, 0, subjects=subjects, entry=entry, traits=traits))
    return attempt.entry.row.split if attempt.entry else next(iter(attempt.reasons))


def test_a_subject_keeps_to_one_split_even_after_a_stop(tmp_path):
    ledger = Ledger(Folder(tmp_path), deduplicates=True)
    first = [admitted(ledger, page, f"Subject {page}") for page in range(3)]
    assert first == ["train", "train", "test"]
    assert admitted(ledger, 3, "SUBJECT  2!", "Another") == "test"
    ledger.commit()
    ledger = Ledger(Folder(tmp_path), deduplicates=True)
    assert admitted(ledger, 4, "another") == "test"
    assert admitted(ledger, 5, "Subject 0", "Another") == "crossing"
    later = Counter(admitted(ledger, page, f"Subject {page}") for page in range(6, 13))
    assert later + Counter(first) == {"train": 8, "val": 1, "test": 1}


def test_overlap_is_measured_on_the_rows_themselves():
    def row(split, intention, *texts):
        listed = json.dumps({"texts": texts})
        base = Row(idx="", width=9, height=9, html="")
        return replace(base, split=split, intention=intention, element_input=listed)

    rows = [
        row(
            "test", "sell CAKES", "Come to the big sale!", "Nothing like it anywhere else", "Total"
        ),
        row("test", "Find a cat"),
        row("train", "Sell cakes.", "come to the big sale", "Total", "42"),
    ]
    assert diversity(rows) == Diversity(11, 0.5, 0.5)


def test_the_card_shows_a_sources_overlap(tmp_path):
    anypage.synth(3, tmp_path, source=plain_page, renders=False)
    assert "also in `train` | 100.0% |" in (tmp_path / "README.md").read_text("utf-8")
