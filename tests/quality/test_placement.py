import pytest

from anypage.browser import open_page
from anypage.quality.placement import placement


@pytest.mark.parametrize(
    ("body", "texts", "missing", "repeated"),
    [
        ("<p>Row</p><p>F</p><p>Friday</p>", ["F", "Friday", "Row"], (), ()),
        ("<p>Friday</p>", ["F", "Friday"], ("F",), ()),
        ("<p>Open<br><b>daily</b></p>", ["Open daily"], (), ()),
        ("<p>Tea: $4</p>", ["Tea", "$4"], (), ()),
        ("<p>Tea $45</p>", ["Tea", "$4"], ("$4",), ()),
        ("<p>$4</p><p>$4</p>", ["$4", "$4"], (), ()),
        ("<p>$4</p>", ["$4", "$4"], ("$4",), ()),
        ("<p>Sale</p><p>Sale</p>", ["Sale"], (), ("Sale",)),
        ("<p>Big Sale</p><p>Big</p><p>Sale</p>", ["Big", "Sale", "Big Sale"], (), ()),
        ("<p>SALE</p><p hidden>Sale</p>", ["Sale"], ("Sale",), ()),
        ("<p>春季大促销</p>", ["春季", "大促销"], (), ()),
    ],
)
def test_each_text_is_counted_once(body, texts, missing, repeated):
    found = placement(open_page(body)[1], texts)
    assert (found.missing, found.repeated) == (missing, repeated)
    assert found.share == 1 - len(missing + repeated) / len(texts)


def test_pictures_are_counted_by_source():
    one, other = "https://picsum.photos/20/20", "https://picsum.photos/30/30"
    found = placement(open_page(f'<img src="{one}"><img src="{one}">')[1], [], [one, other])
    assert (found.missing, found.repeated, found.share) == ((other,), (one,), 0)
