"""A repair touches what is at fault, and a failed one leaves the page no worse."""

import pytest

from anypage.browser import measure, open_page
from anypage.core.canvas import Canvas
from anypage.core.fault import errors
from anypage.dialect import parse
from anypage.fitting import fit
from tests.fitting.straining import opened, repaired
from tests.support.pages import SAMPLES, page

CALM = "<h1>Harbour fair</h1><p>Boats, bands and soup.</p><p class=note>Dogs are welcome.</p>"
FRAME = (
    "body{padding:24px;position:relative}h1{font-size:40px;line-height:1.2}.note{font-size:16px}"
)
COVER = ".own{position:relative}.own::after{content:'';position:absolute;inset:0;background:#fed}"


def case(name):
    return opened(SAMPLES / f"html/{name}.html")


def looks(layout, count=3):
    return [(text.size, text.color, text.box) for text in layout.texts[:count]]


@pytest.mark.parametrize(
    "name", ["overlay", "gradfill", "shadow", "before", "form", "outlined-box-spill"]
)
def test_faults_that_boxes_alone_miss_are_repaired_at_full_size(name):
    given = case(name)
    (before,), after = measure([given]), repaired(given).layout
    assert [text.size for text in after.texts] == [text.size for text in before.texts]
    assert after.texts[0].box == before.texts[0].box
    assert [text.text for text in after.generated] == [text.text for text in before.generated]


@pytest.mark.parametrize(
    "name",
    "sronly hidden-answer default-body-margin okposter print-css sheet-on-grey-desk vh "
    "pdf-uses-phone-layout".split(),
)
def test_what_the_author_meant_is_left_as_it_is(name):
    fitted = fit(given := case(name))
    assert (fitted.page, errors(fitted.faults)) == (given, [])


@pytest.mark.parametrize("name", ["chartjs", "bgremote"])
def test_what_is_missing_gets_advice_and_no_repair(name):
    fitted = fit(given := case(name))
    assert fitted.page == given
    assert errors(fitted.faults) and fitted.advice


def test_unstyled_remains_are_not_repaired():
    html = f'<link rel=stylesheet href="gone.css">{CALM * 9}'
    fitted = fit(given := open_page(html, Canvas(600, 400))[0])
    assert fitted.page == given
    assert "style sheet" in fitted.advice


def test_the_default_body_margin_just_goes():
    html = (SAMPLES / "html/default-body-margin.html").read_text()
    fitted = repaired(parse(html, Canvas(1280, 720)))
    assert fitted.changes == ("sized the body to 1280x720",)


@pytest.mark.parametrize(
    "stray",
    [
        "<p>" + "W" * 31 + "</p>",
        '<p style="margin-top:900px">Far down</p>',
        '<p style="margin-left:900px;width:100px">Far out</p>',
        '<div style="width:3000px;height:9px;background:red"></div>',
        '<div style="height:2000px"></div><p>After a spacer</p>',
        '<p style="position:absolute;left:900px;top:300px">Off the side</p>',
        '<p style="position:relative;top:700px">Pushed down</p>',
        '<div style="width:90px;height:90px;overflow:hidden">Tickets are sold at the gate</div>',
        '<p style="color:#fff">White on white</p>',
        "<p class=own>Under its own cover</p>",
    ],
    ids=range(10),
)
def test_one_stray_element_leaves_the_rest_as_it_was(stray):
    given = page(CALM + stray, FRAME + COVER)
    assert looks(repaired(given).layout) == looks(measure([given])[0])


@pytest.mark.parametrize("css", ["font-size:36px", "letter-spacing:0"])
def test_a_line_that_is_too_wide_is_the_only_type_that_shrinks(css):
    address = "WWW.HARBOUR-FAIR.EXAMPLE.ORG" if "36" in css else "W" * 36
    given = page(f'{CALM}<p style="white-space:nowrap;{css}">{address}</p>', FRAME)
    assert [text.size for text in repaired(given).layout.texts[:3]] == [40, 20, 16]


def test_watermarks_and_hidden_text_are_untouched_by_a_repair():
    mark = "position:absolute;top:150px;left:300px;font-size:130px;opacity:.06;rotate:-20deg"
    secrets = f'<p style="{mark}">DRAFT</p><p style="visibility:hidden">Answer: 42</p>'
    fitted = repaired(page(f'{secrets}<p style="color:#fff">Lost</p>{CALM * 4}', FRAME))
    assert secrets in fitted.page.html
    assert fitted.layout.texts[0].size == 130
    assert not any("42" in text.text for text in fitted.layout.texts)


def test_a_repair_that_fails_changes_nothing():
    fitted = fit(given := page(f"{CALM}<p>{'Soup and bread. ' * 1500}</p>", FRAME))
    assert (fitted.page, fitted.changes) == (given, ())
    assert "Cut about" in fitted.advice


def test_a_caption_that_waits_for_the_pointer_stays_hidden_though_a_script_fades_things_in():
    script = "<script>onscroll = () => document.body.classList.add('scrolled')</script>"
    body = f"{CALM}<div><p class=caption>Caption</p></div><p class=late>Late</p>{script}"
    css = ".caption,.late{opacity:0}div:hover .caption{opacity:1}"
    shown = [text.text for text in repaired(page(body, FRAME + css)).layout.texts]
    assert shown[3:] == ["Late"]


def test_longer_words_in_one_panel_leave_the_type_around_it_alone():
    panel = "<div><div><h2>25 November</h2><p>2031</p></div><h2 class=city>Saarbrücken</h2></div>"
    css = "body>div{display:grid;grid-template-columns:max-content 1fr;width:500px;padding:20px;"
    css += "border:solid}h2{font:38px/1 Inter}.city{font-size:60px}"
    *others, date, year, city = repaired(page(CALM + panel, FRAME + css)).layout.texts
    assert [text.size for text in (*others, year)] == [40, 20, 16, 20]
    assert city.size > date.size
