import json

import pytest

import anypage
from anypage import browser, dialect, quality
from anypage.dataset import Dataset
from anypage.quality.strict import STRICT_STYLES
from anypage.synthesis import Page
from anypage.synthesis.traits import traits_of
from tests.support.synthetic import METADATA, html_of, paragraphs, rejections

FIRST = paragraphs(0, 6)
BROKEN = {
    "body-size": html_of(paragraphs(1), width=300),
    "image-tag": html_of(paragraphs(2) + '<img src="https://picsum.photos/50/50" width="50">'),
    "zero-height": html_of(paragraphs(3) + "<div></div>"),
    "overflow": html_of(paragraphs(4, 13)),
    "dialect": html_of(paragraphs(5), css="p:first-child{position:absolute;top:200px}"),
    "unsound": html_of(paragraphs(6), css="p{color:#fff}"),
    "duplicate": html_of(FIRST, css="p{color:#036;margin-left:2px}"),
}


def page(number, seed):
    if number == len(BROKEN) + 1:
        raise ValueError("the source tripped")
    pages = [html_of(FIRST), *BROKEN.values()]
    return Page(pages[number] if number < len(pages) else html_of(paragraphs(seed)), METADATA)


def test_each_rule_rejects_its_page_and_the_run_goes_on(tmp_path):
    summary = anypage.synth(4, tmp_path, source=page, renders=False)
    rejected = rejections(tmp_path)
    assert [row["reason"] for row in rejected] == [*BROKEN, "error"]
    assert all(row["detail"] and row["html"] for row in rejected[:-1])
    assert "the source tripped" in rejected[-1]["detail"]
    assert (summary.kept, summary.attempted, len(list(Dataset(tmp_path)))) == (4, 12, 4)
    card = (tmp_path / "README.md").read_text("utf-8")
    assert "| clean | 12 | 6 | 50.0% |" in card
    assert "(rule 3) | 1 | 1 |" in card


def test_the_papers_rules_can_be_applied_alone(tmp_path):
    anypage.synth(4, tmp_path, source=page, renders=False, cleaning="paper")
    assert [row["reason"] for row in rejections(tmp_path)] == list(BROKEN)[:4]
    assert [row.page_id[-1] for row in Dataset(tmp_path)] == list("0576")


def test_repair_rescues_an_overflowing_page_and_marks_it(tmp_path):
    pages = [html_of(FIRST), BROKEN["overflow"]]
    summary = anypage.synth(2, tmp_path, source=lambda n, _: Page(pages[n], METADATA), repair=True)
    dataset = Dataset(tmp_path)
    untouched, rescued = dataset
    assert (untouched.repaired, rescued.repaired, summary.repaired) == (False, True, 1)
    assert json.loads(rescued.provenance)["broke"] == ["overflow"]
    layout = browser.measure([dataset.page(rescued)])[0]
    assert quality.is_sound(layout)
    assert len(layout.texts) == 13


def traits(*bodies):
    pages = [dialect.parse(html_of(body), METADATA.canvas) for body in bodies]
    return [traits_of(layout) for layout in browser.measure(pages, styles=STRICT_STYLES)]


@pytest.mark.parametrize(
    "other", [paragraphs(9, 6), f'<div style="height:110px"></div>{FIRST}'], ids=["words", "places"]
)
def test_a_page_with_other_words_or_other_places_is_no_duplicate(other):
    first, second = traits(FIRST, other)
    assert set(first.bands).isdisjoint(second.bands)


def test_a_longer_list_is_the_same_structure_and_a_new_nesting_is_not():
    short, long, nested = traits(paragraphs(1, 2), FIRST, f"<div>{paragraphs(1, 2)}</div>")
    assert short.structure == long.structure != nested.structure
