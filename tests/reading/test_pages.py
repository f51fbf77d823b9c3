import pytest
from msgspec.structs import replace

from anypage.browser import measure
from anypage.core.addresses import strings_of
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Item, Run
from anypage.core.document import Asset, Document, Page
from anypage.core.requests import Look
from anypage.design import design
from anypage.dialect import parse
from anypage.reading.pages import edited_content, read_pages
from tests.support.contents import ROLES, random_content

CANVAS = Canvas(600, 800)
OLD, NEW = Asset.of(b"old", "image/png", 1, 1), Asset.of(b"new", "image/png", 1, 1)
DISHES = (Item("i1", title="Soup", value="$5"), Item("i2", title="Pie", value="$7"))
CONTENT = Content(
    title="Lunch\ntoday",
    blocks=(
        Block("priced", "b1", "Hot", items=DISHES),
        Block("picture", "b2", items=(Item("i3", image="old.png", text="Our kitchen"),)),
    ),
)
SOUP = '<li data-id="i1"><b data-text="i1.title">Soup</b><p data-text="i1.value">$5</p></li>'
PIE = '<li data-id="i2"><b data-text="i2.title">Pie</b><p data-text="i2.value">$7</p></li>'
FIRST = f"""<h1 data-text="title">Lunch<br>today</h1><p data-auto>1</p>
<section data-id="b1"><h2 data-text="b1.heading"><span>Hot</span></h2><ul>{SOUP}{PIE}</ul></section>
<figure data-id="i3"><img data-picture="i3" src="old.png">
<p data-text="i3.text">Our </p></figure>"""
SECOND = """<p data-copy="title">Lunch today</p>
<figure data-id="i3"><p data-text="i3.text" data-continued>kitchen</p></figure>"""


def edited(old="", new=""):
    assets = {"old.png": OLD, "new.png": NEW}
    pages = (Page(FIRST.replace(old, new), CANVAS, assets), Page(SECOND, CANVAS))
    return Document(pages, CONTENT, pictures={"old.png": OLD})


@pytest.mark.parametrize("new", ["Soup", "\n   Soup\n  "])
def test_an_unedited_document_gives_the_very_same_content(new):
    assert edited_content(edited("Soup", new)) is CONTENT


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("$5", "$6", "Soup $6 Pie $7"),
        (SOUP, "", "Pie $7"),
        ('<p data-text="i1.value">$5</p>', "", "Soup Pie $7"),
        (SOUP + PIE, PIE + SOUP, "Pie $7 Soup $5"),
        (PIE, PIE + SOUP.replace("Soup", "Stew"), "Soup $5 Pie $7 Stew $5"),
        (SOUP, SOUP + "<li>Tart $4</li>", "Soup $5 Tart $4 Pie $7"),
        ("</section>", "</section><p>Cash only</p>", "Soup $5 Pie $7 Cash only"),
    ],
)
def test_an_edit_by_hand_wins(old, new, expected):
    assert " ".join(strings_of(edited_content(edited(old, new)))[2:-1]) == expected


def test_emphasis_and_a_replaced_picture_are_read():
    title = edited_content(edited("Pie", "<em>Pie</em>")).blocks[0].items[1].title
    assert title == (Run("Pie", italic=True),)
    reading = read_pages(edited("old.png", "new.png"), ())
    assert (reading.content.blocks[1].items[0].image, reading.pictures) == (
        "new.png",
        {"new.png": NEW},
    )


def foreign(html):
    page = parse(html, canvas=CANVAS)
    return read_pages(Document((page,)), measure([page])).content


def test_a_foreign_page_is_read_by_its_tags_without_what_it_hides():
    content = foreign(
        '<h1>Lunch</h1><p style="display:none">Draft</p><h2>Hot</h2><ul>'
        '<li style="display:flex"><span>Soup</span><span>$5</span></li><li>Pie $7</li></ul>'
    )
    assert strings_of(content) == ["Lunch", "Hot", "Soup", "$5", "Pie", "$7"]


def test_a_page_without_tags_has_its_largest_text_as_its_title():
    content = foreign(
        '<div>Mill Hall</div><div style="font-size:60px">Jazz</div><div>All welcome</div>'
    )
    assert content.title == "Jazz"
    assert sorted(strings_of(content)) == ["All welcome", "Jazz", "Mill Hall"]


@pytest.mark.parametrize("seed", range(3))
def test_a_designed_document_gives_back_its_content(seed):
    roles = [role for role in ROLES[seed::3] if role != "picture"]
    content = random_content(seed, roles=roles, hostile=True)
    document = design(content, {}, Look(category="report"), effort="quick")[0].document
    assert edited_content(document) is document.content
    pages = (
        replace(p, html=p.html.replace('data-text="title"', "data-auto")) for p in document.pages
    )
    assert edited_content(replace(document, pages=tuple(pages))).title == ""
