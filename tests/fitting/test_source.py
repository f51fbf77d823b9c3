import pytest

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.dialect import parse
from anypage.fitting.css.source import Edit, Source
from anypage.fitting.css.values import scaled, with_lengths_scaled
from tests.fitting.straining import HABITS

BODY = '<p class="a">One</p><p class="a b">Two</p><p id="c" style="top: 1px">Three</p>'


def source(css):
    return Source(parse(f"<style>{css}</style>{BODY}", Canvas(600, 400)))


@pytest.mark.parametrize("path", HABITS, ids=lambda path: path.stem)
def test_a_page_without_edits_is_written_back_to_the_letter(path):
    page = parse(path.read_text("utf-8"), Canvas(600, 400))
    assert Source(page).edited([]).html == page.html


def test_the_cascade_heeds_specificity_importance_and_media():
    css = ".a{top:2px}p{top:3px;left:1px!important}#c{left:5px}@media(max-width:99px){.a{top:9px}}"
    found = source(css)
    assert [found.value(1, "top"), found.value(3, "top"), found.value(3, "left")] == [
        "2px",
        "1px",
        "1px",
    ]


@pytest.mark.parametrize(
    ("css", "edit", "written"),
    [
        (
            ".a { padding: 9px; }",
            Edit([1, 2], "padding-top", "4px"),
            ".a { padding: 4px 9px 9px; }",
        ),
        (".a{font:700 20px/1.5 Inter}", Edit([1, 2], "font-size", "9px"), "700 9px/1.5 Inter"),
        (".a {\n  top: 0;\n}", Edit([1, 2], "left", "0"), ".a {\n  top: 0;\n  left: 0;\n}"),
        (".a{top:2px}", Edit([2], "top", "4px"), ".a{top:2px}\n.a.b{top:4px}"),
        ("", Edit([3], "top", "4px"), 'style="top: 4px"'),
        ("p{--p:1px 2px;padding:var(--p)}", Edit([1, 2, 3], "padding-top", "0"), ";padding-top:0}"),
    ],
)
def test_an_edit_goes_where_an_author_would_put_it(css, edit, written):
    assert written in source(css).edited([edit]).html


def test_scaling_twice_gives_one_calc():
    assert scaled(scaled("var(--gap)", 0.5), 0.5) == "calc(var(--gap) * 0.25)"


def test_scaling_spares_strings_addresses_and_relative_lengths():
    value = "0 2px 1em #1e1 url(\"10px.png\") '3px' calc(50% - 4mm)"
    assert with_lengths_scaled(value, 2) == value.replace("2px", "4px").replace("4mm", "8mm")


@pytest.mark.parametrize(
    "css",
    [
        "@layer low,high;@layer high{p{top:2px}}@layer low{#c,.a{top:9px}}",
        "p{top:2px}@layer low{.a{top:9px}}",
        "@layer low{p{top:2px!important}}.a{top:9px!important}",
        ".a{top:2px}@media (width < 20em){.a{top:9px}}",
        ".a{top:9px}@media (500px <= width <= 700px){.a{top:2px}}",
        ".a{top:2px}@supports (display:nonsense){.a{top:9px}}",
        "body{container-type:size}.a{top:2px}@container (width > 900px){.a{top:9px}}",
        "body{color:red;& .a{top:2px}left:0}.a{top:9px}",
        ".a{--t:2px;top:var(--t)}#c{--t:9px}",
        ".a{top:var(--unset,2px)}",
        ".a{top:2px;top:9nonsense}",
        ":is(#c,.a){top:2px}.a.a{top:9px}",
    ],
)
def test_the_declaration_that_the_browser_uses_is_read_and_edited(css):
    found = source(css + "p{position:relative}")
    assert found.value(1, "top") == "2px"
    (layout,) = measure([found.edited([Edit([1], "top", "5px")])], styles=["top"])
    assert [node.style["top"] for node in layout.nodes[1:3]] == ["5px", "2px"]


def test_a_variable_has_the_value_of_each_element_s_scope():
    found = source("p{padding:var(--p)}.a{--p:1px 2px}.b{--p:3px}")
    assert [found.value(node, "padding-left") for node in (1, 2, 3)][:2] == ["2px", "3px"]
