import random

import pytest

import anypage
from anypage import Canvas, InputError
from anypage.browser import open_document, open_documents, open_page
from anypage.core.fault import errors
from anypage.quality import inspect
from tests.support.pages import SAMPLES

SIZES = {
    "default-body-margin": ["1280x720"],
    "okposter": ["600x850"],
    "pdf-uses-phone-layout": ["1275x1650"],
    "print-css": ["794x559"],
    "sheet-on-grey-desk": ["794x1123"],
    "slides": ["1280x720"] * 3,
    "vh": ["1280x720"],
}
RESET = "<style>*{margin:0;box-sizing:border-box}</style>"


def sample(name):
    return (SAMPLES / f"html/{name}.html").read_text("utf-8")


def opened(css, body, canvas=None):
    document, layouts = open_document(f"{RESET}<style>{css}</style><body>{body}", canvas)
    assert [errors(inspect(layout)) for layout in layouts] == [[]] * len(layouts)
    return [str(page.canvas) for page in document.pages], [words(layout) for layout in layouts]


def words(layout):
    return " ".join(text.text for text in layout.texts)


@pytest.mark.parametrize(("name", "sizes"), SIZES.items())
def test_each_page_is_found_and_no_longer_depends_on_the_window(name, sizes):
    document, layouts = open_document(sample(name))
    assert [str(page.canvas) for page in document.pages] == sizes
    for page, layout in zip(document.pages, layouts, strict=True):
        assert not errors(inspect(layout))
        assert not [rule for rule in ("@media", "@page", "vh", "vw") if rule in page.html]


@pytest.mark.parametrize("name", ["okposter", "print-css", "vh"])
def test_a_found_page_opens_again_as_it_was_saved(name):
    first = anypage.check(sample(name))
    again = anypage.check(first.html)
    assert (again.canvas, again.layout.texts) == (first.canvas, first.layout.texts)


def test_a_result_does_not_depend_on_the_job_before():
    files = [(sample(name), None) for name in ("vh", "pdf-uses-phone-layout", "print-css", "vh")]
    first, *_, last = open_documents(files)
    assert first == last


def test_print_rules_apply_but_not_the_phone_layout():
    css = (
        "@page{size:A5;margin:10mm}@media print{.tools{display:none}}"
        "@media(max-width:700px){p{display:none}}"
    )
    assert opened(css, '<div class="tools">Save</div><p>Kept</p>') == (["559x794"], ["Kept"])


def test_slides_that_a_script_would_show_are_pages_without_the_controls():
    css = (
        ".slide{position:absolute;inset:0;opacity:0}.slide.on{opacity:1}"
        ".slide:not(:nth-child(2)) b{display:none}nav{position:fixed;bottom:0}"
    )
    slides = "".join(
        f'<div class="slide{" on" if n == 1 else ""}">S{n} <b>second</b></div>' for n in (1, 2, 3)
    )
    body = f"<main>{slides}</main><nav><button>Next</button> 1 / 3</nav>"
    assert opened(css, body) == (["1280x720"] * 3, ["S1", "S2 second", "S3"])


def test_the_two_sides_of_a_card_are_pages_and_cards_on_a_sheet_are_not():
    css = ".card{width:336px;height:192px;margin:20px;background:gold}"
    cards = '<div class="card">Front</div><div class="card">Back</div>'
    assert opened(css, cards) == (["336x192"] * 2, ["Front", "Back"])
    sheet = f'<div style="width:600px;height:800px">{cards}</div>'
    assert opened(css, sheet) == (["600x800"], ["Front Back"])


def test_words_beside_the_sheets_are_never_dropped():
    css = ".page{width:400px;height:200px;margin:20px;background:gold}"
    body = '<h1>Both designs</h1><div class="page">One</div><div class="page">Two</div>'
    assert opened(css, body)[1] == ["Both designs One Two"]


def test_a_sheet_scaled_down_for_preview_has_its_own_size():
    css = "div{width:1500px;height:900px;transform:scale(.5);background:gold;font-size:40px}"
    assert opened(css, "<div>Large</div>")[0] == ["1500x900"]


def test_a_given_canvas_is_the_window():
    css = "body{height:100vh;font-size:10vw}@media(min-width:500px){i{display:none}}"
    document, (layout,) = open_document(f"{RESET}<style>{css}</style><i>Hi</i>", Canvas(400, 300))
    assert (document.pages[0].canvas, layout.texts[0].size) == (Canvas(400, 300), 40)


@pytest.mark.parametrize(("seed", "overflow"), [(0, "visible"), (1, "hidden"), (2, "auto")])
def test_flowing_text_is_broken_into_pages_with_every_word_once(seed, overflow):
    chance = random.Random(seed)
    numbers = iter(range(10_000))

    def run(most):
        return " ".join(f"w{next(numbers)}" for _ in range(chance.randint(1, most)))

    blocks = [
        lambda: f"<p>{run(150)} <b>{run(20)}</b></p>",
        lambda: f"<h2>{run(4)}</h2>",
        lambda: "<ol>" + "".join(f"<li>{run(30)}" for _ in range(6)) + "</ol>",
        lambda: "<table>" + "".join(f"<tr><td>{run(3)}<td>{run(3)}" for _ in range(9)) + "</table>",
    ]
    body = "".join(chance.choice(blocks)() for _ in range(16))
    css = f"@page{{size:A5;margin:15mm}}p,h2{{margin:1em 0}}main{{overflow:{overflow}}}"
    sizes, pages = opened(css, f"<main>{body}</main>")
    assert set(sizes) == {"559x794"} and len(sizes) > 1
    assert " ".join(pages).split() == [f"w{number}" for number in range(next(numbers))]


def test_a_file_of_several_pages_is_refused_where_one_is_needed():
    with pytest.raises(InputError, match="3 pages"):
        open_page(sample("slides"))


def test_a_logo_over_a_deck_is_on_every_slide():
    css = ".slide{height:100vh}img{position:fixed;top:0;right:0}"
    body = '<div class="slide">A</div><div class="slide">B</div><img src="//picsum.photos/40">'
    _, layouts = open_document(f"{RESET}<style>{css}</style>{body}")
    assert [len(layout.pictures) for layout in layouts] == [1, 1]


def test_content_too_tall_for_any_canvas_goes_on_paper():
    sizes, pages = opened("p{height:500px}", "<p>line</p>" * 21)
    assert (set(sizes), " ".join(pages).count("line")) == ({"794x1123"}, 21)


def test_a_bare_page_is_its_own_window_but_not_a_phone():
    css = "div{width:600px;height:400px;font-size:10vh}@media(max-width:700px){div{font-size:9px}}"
    _, (layout,) = open_document(f"{RESET}<style>{css}</style><div>Hi</div>")
    assert layout.texts[0].size == 40
