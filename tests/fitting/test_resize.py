import pytest

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.fitting import resize
from anypage.quality import is_sound
from anypage.quality.strict import STRICT_STYLES, dialect_faults
from tests.fitting.straining import HABITS, content, opened
from tests.support.pages import SAMPLES, page


def resized(page, size):
    fitted = resize(page, Canvas.parse(size))
    (layout,) = measure([fitted.page], styles=STRICT_STYLES)
    assert fitted.page.canvas == Canvas.parse(size)
    assert is_sound(layout), fitted.faults
    assert content(fitted.page) == content(page)
    return layout


def sample(name):
    return opened(SAMPLES / f"pages/{name}.html")


def test_a_similar_shape_keeps_the_arrangement_and_scales_type():
    page = sample("restaurant-menu")
    (before,), after = measure([page]), resized(page, "a3")
    assert [len(t.lines) for t in after.texts] == [len(t.lines) for t in before.texts]
    assert after.texts[0].size > 1.3 * before.texts[0].size
    assert not dialect_faults(after)


def test_a_row_is_stacked_on_a_tall_canvas():
    layout = resized(sample("ticket"), "story")
    picture = layout.pictures[0].box
    assert picture.w == 1080
    assert picture.bottom <= min(text.box.y for text in layout.texts)


def test_a_column_is_folded_on_a_banner():
    layout = resized(sample("book-cover"), "banner")
    first, last = layout.texts[0].box, layout.texts[-1].box
    assert first.right < layout.pictures[0].box.x < last.x
    assert layout.pictures[0].box.w == pytest.approx(layout.pictures[0].box.h, abs=1)
    assert not dialect_faults(layout)


def test_a_timetable_keeps_its_columns():
    layout = resized(sample("weekly-class-timetable"), "story")
    assert len({round(t.box.y) for t in layout.texts if t.text in ("Monday", "Saturday")}) == 1


@pytest.mark.parametrize("path", HABITS, ids=lambda path: path.stem)
def test_type_in_any_unit_doubles_with_the_canvas(path):
    page = opened(path)
    (before,) = measure([page])
    after = resized(page, f"{2 * page.canvas.width}x{2 * page.canvas.height}")
    assert [t.size for t in after.texts] == pytest.approx(
        [2 * t.size for t in before.texts], rel=0.02
    )


def test_columns_are_not_added_where_they_would_lose_the_page_s_rules():
    css = "body{display:flex;flex-direction:column;padding:30px;gap:30px}body>p{font:700 50px Lora}"
    layout = resized(page("<p>One</p><p>Two</p><p>Three</p>", css), "1200x150")
    assert {text.weight for text in layout.texts} == {700}
