import random
import re

import pytest

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.core.fault import errors
from anypage.dialect import parse
from anypage.fitting import fit, fit_many
from anypage.quality.strict import STRICT_STYLES, dialect_faults
from tests.fitting.straining import (
    HABITS,
    bigger,
    content,
    longer,
    narrower,
    opened,
    repaired,
    shorter,
    type_kept,
)
from tests.support.pages import SAMPLES, page

SENTENCE = "Bring a reusable bag, a warm coat and plenty of patience for the queue."
COLUMN = "body{display:flex;flex-direction:column;padding:24px}"


def sizes(fitted):
    return [text.size for text in fitted.layout.texts]


@pytest.fixture(scope="module")
def strained():
    pages = [opened(path) for path in sorted((SAMPLES / "strained").glob("*.html"))]
    return list(zip(pages, measure(pages), fit_many(pages), strict=True))


def test_strained_pages_become_sound_and_keep_their_content_and_most_of_their_type(strained):
    assert [errors(fitted.faults) for _, _, fitted in strained] == [[]] * 51
    assert all(content(fitted.page) == content(page) for page, _, fitted in strained)
    assert sum(type_kept(before, fitted.layout) for _, before, fitted in strained) / 51 >= 0.91


def test_smaller_type_never_overtakes_larger(strained):
    for _, before, fitted in strained:
        pairs = sorted(zip((text.size for text in before.texts), sizes(fitted), strict=True))
        assert all(a[1] <= b[1] * 1.02 for a in pairs for b in pairs if a[0] < b[0])


def test_the_result_stays_in_the_strict_dialect_and_parses_to_itself(strained):
    pages = [fitted.page for _, _, fitted in strained[::5]]
    assert not any(map(dialect_faults, measure(pages, styles=STRICT_STYLES)))
    assert all(parse(d.html, d.canvas, assets=d.assets).html == d.html for d in pages)


def test_a_sound_page_comes_back_as_it_is():
    page = opened(SAMPLES / "pages/ticket.html")
    fitted = fit(page)
    assert (fitted.page, fitted.changes, fitted.advice) == (page, (), "")


@pytest.mark.parametrize(
    "path",
    [p for p in sorted((SAMPLES / "traps").glob("*.html")) if p.stem not in ("clean", "blank")],
    ids=lambda path: path.stem,
)
def test_traps_are_repaired_and_an_overfull_page_gets_a_margin(path):
    fitted = repaired(opened(path))
    if path.stem in ("hidden-overflow", "plain-overflow", "off-the-top", "squashed-image"):
        inks = [ink for text in fitted.layout.texts for ink in text.ink]
        assert min(min(b.x, b.y, 600 - b.right, 400 - b.bottom) for b in inks) >= 10


def test_pages_in_other_css_habits_are_repaired_under_random_strains():
    chance = random.Random(7)
    strains = [(longer, 2.5, 3.5), (bigger, 1.4, 1.8), (shorter, 0.55, 0.8), (narrower, 0.6, 0.8)]
    pages = [
        strain(opened(path), chance.uniform(low, high))
        for path in HABITS
        for strain, low, high in strains
    ]
    for strained, fitted in zip(pages, fit_many(pages), strict=True):
        assert not errors(fitted.faults)
        assert content(fitted.page) == content(strained)


def test_space_gives_before_pictures_and_pictures_before_type():
    body = '<img src="https://picsum.photos/552/150" alt="Hills">' + f"<p>{SENTENCE}</p>" * 2
    css = COLUMN + "img{object-fit:cover;height:150px;flex:none}"
    spaced = repaired(page(body, css + "body{gap:60px}"))
    assert (spaced.layout.pictures[0].box.h, sizes(spaced)) == (150, [20, 20])
    trimmed = repaired(page(body, css + "body{gap:8px}img{height:280px}"))
    assert 200 < trimmed.layout.pictures[0].box.h < 280
    assert sizes(trimmed) == [20, 20]


def test_only_the_overlong_column_loses_type():
    body = f'<div class="side"><p>Menu</p></div><div class="main">{f"<p>{SENTENCE}</p>" * 9}</div>'
    css = (
        "body{display:flex;padding:24px;gap:20px}.side{font-size:28px}.main{font-size:20px;flex:1}"
    )
    side, *main = sizes(repaired(page(body, css)))
    assert side == 28
    assert 12 < main[0] < 20


def test_a_fixed_height_is_released_before_anything_shrinks():
    fitted = repaired(
        page(f"<div>{SENTENCE * 2}</div>", COLUMN + "div{height:40px;overflow:hidden}")
    )
    assert sizes(fitted) == [20]
    assert "min-height:40px" in fitted.page.html


def test_the_bars_of_a_chart_keep_their_ratio():
    bars = "".join(f'<div><div class="bar" style="height:{h}px"></div>Q</div>' for h in (150, 450))
    css = "body{display:flex;align-items:start;padding:24px}.bar{width:90px;background:teal}"
    low, high = (n.box.h for n in repaired(page(bars, css)).layout.nodes if n.classes == "bar")
    assert high / low == pytest.approx(3, rel=0.02)


def test_covered_text_is_brought_to_the_front():
    css = COLUMN + "div{position:absolute;inset:0 0 300px;background:#fed}"
    assert sizes(repaired(page("<p>Under a panel</p><div></div>", css))) == [20]


def test_positioned_text_that_collides_is_moved_apart():
    body = f'<p style="top:40px">{SENTENCE}</p><p style="top:70px">{SENTENCE}</p>'
    fitted = repaired(page(body, "p{position:absolute;left:40px;width:400px}"))
    assert sizes(fitted) == [20, 20]


def test_a_long_address_breaks_instead_of_becoming_tiny():
    assert sizes(repaired(page(f"<p>example.org/{'path' * 50}</p>", COLUMN))) == [20]


def test_refitting_after_each_edit_does_not_pile_up_css():
    page = opened(HABITS[-1])
    lengths = []
    for _ in range(5):
        page = fit(shorter(page, 0.88)).page
        lengths.append(len(re.findall("[{:]|calc", page.html)))
    assert lengths[-1] == lengths[-2] <= lengths[0] + 12
    assert "/* One card a workshop; braces } and semicolons ; may stand in comments */" in page.html


def test_too_much_text_gets_advice_with_a_size_that_does_hold_it():
    document = page(f"<p>{SENTENCE}</p>" * 70, COLUMN)
    fitted = fit(document)
    assert errors(fitted.faults)
    assert re.search(r"Cut about \d+ of its 980 words", fitted.advice)
    size = Canvas.parse(re.search(r"--size (\w+)", fitted.advice)[1])
    assert not errors(fit(parse(document.html, size)).faults)


def test_a_blank_page_is_left_alone_with_advice():
    page = opened(SAMPLES / "traps/blank.html")
    assert (fit(page).page, "blank" in fit(page).advice) == (page, True)


def test_a_missing_picture_is_reported_and_nothing_else_is_touched():
    document = page('<p>At the edge</p><img src="gone.png" alt="Logo" width="80" height="80">')
    assert (fit(document).page, "missing picture" in fit(document).advice) == (document, True)
