"""What a page links to is shown as its author saw it, or else is named in an error."""

import base64
import hashlib
import io
import tarfile

import pytest

from anypage.browser import measure, open_document
from anypage.core.errors import AnypageError
from anypage.core.fault import errors
from anypage.dialect import parse
from anypage.dialect.literals import read_literal
from anypage.quality import inspect, is_unstyled
from anypage.resources import web_libraries
from tests.support.pages import CANVAS, SAMPLES, faults_of, page, page_html, picture_bytes

needs_libraries = pytest.mark.skipif(
    not all(map(web_libraries.installed, web_libraries.libraries())),
    reason=f"run {web_libraries.INSTALL_COMMAND}",
)
TAILWIND_3 = '<script src="https://cdn.tailwindcss.com"></script>'
TAILWIND_4 = '<script src="https://cdn.example/npm/@tailwindcss/browser@4"></script>'
FILL = "document.getElementById('t').textContent = 4"
REMOVED = {
    "remote sheet": ('<link rel="stylesheet" href="https://a.example/x.css">', "style-missing"),
    "absent sheet": ('<style>@import "x.css";</style>', "style-missing"),
    "font service": ('<link rel="stylesheet" href="https://a.example/css2?family=Lato">', None),
    "background": ('<p style="background:url(x.png)">a</p>', "picture-missing"),
    "unused background": ("<style>.other{background:url(x.png)}</style>", None),
    "canvas": ("<canvas></canvas>", "embed-missing"),
    "hidden frame": ('<div hidden><iframe src="x.html"></iframe></div>', None),
    "unknown script": ('<script src="https://a.example/widget.js"></script>', "script-not-run"),
    "fills at once": (f"<script>{FILL}</script>", "script-not-run"),
    "fills on load": (
        f"<script>function go(){{{FILL}}} addEventListener('load', go)</script>",
        "script-not-run",
    ),
    "fills on a click": (f"<script>addEventListener('click', () => {{{FILL}}})</script>", None),
    "never called": (f"<script>function go(){{{FILL}}}</script>", None),
    "only prints": ("<script>window.print()</script>", None),
    "fades in": (
        '<p style="opacity:0">a b</p><script>p.style.opacity = 1</script>',
        "text-invisible",
    ),
}


def codes(faults):
    return {fault.code for fault in errors(faults)}


def opened(html, base=None):
    (layout,) = open_document(html, None, base)[1]
    return layout


@pytest.mark.parametrize(("markup", "code"), REMOVED.values(), ids=REMOVED)
def test_only_what_would_have_shown_is_an_error(markup, code):
    assert codes(faults_of(f'<p id="t">Total</p>{markup}')) == ({code} if code else set())


def test_what_is_missing_is_named_and_lasts_through_parsing_again():
    first = page('<p>a</p><link rel="stylesheet" href="https://a.example/brand.css">')
    (layout,) = measure([parse(first.html, CANVAS)])
    assert is_unstyled(layout) and "brand.css" in inspect(layout)[0].message


def test_sheets_beside_the_page_are_read_with_their_imports_and_pictures(tmp_path):
    site = tmp_path / "site"
    (site / "css/parts").mkdir(parents=True)
    (site / "dot.png").write_bytes(picture_bytes("gold"))
    (site / "css/main.css").write_text("@import 'parts/type.css';p{background:url(../dot.png)}")
    (site / "css/parts/type.css").write_text("@import '../main.css';p{font-size:33px}")
    (tmp_path / "outside.css").write_text("p{font-size:11px}")
    link = '<link rel="stylesheet" href="{}">'.format
    layout = opened(page_html(link("css/main.css?v=2") + "<p>a</p>"), site)
    assert (layout.texts[0].size, layout.missing) == (33, ())
    layout = opened(page_html(link("../outside.css") + "<p>a</p>"), site)
    assert (layout.texts[0].size, is_unstyled(layout)) == (20, True)


@needs_libraries
@pytest.mark.parametrize(
    "head",
    [
        TAILWIND_3
        + "<script>tailwind.config={theme:{extend:{colors:{b:{50:`#123456`},}}}}</script>",
        TAILWIND_4 + '<style type="text/tailwindcss">@theme{--color-b-50:#123456}</style>',
    ],
    ids=["3", "4"],
)
def test_tailwind_is_compiled_with_the_pages_theme(head):
    body = '<div class="w-[500px] h-[300px] mx-auto text-b-50 md:text-4xl">Hi<p class="hidden">No'
    layout = opened(head + body)
    (text,) = layout.texts
    assert (str(layout.canvas), text.color, text.size) == ("500x300", (0x12, 0x34, 0x56), 36)
    assert not layout.missing


@needs_libraries
@pytest.mark.parametrize(
    ("head", "named"),
    [
        (TAILWIND_3 + "<script>tailwind.config={theme:{colors:brand}}</script>", "colors"),
        (TAILWIND_3 + '<style type="text/tailwindcss">p{@apply nonesuch}</style>', "nonesuch"),
        (TAILWIND_4 + '<style type="text/tailwindcss">p{@apply nonesuch}</style>', "nonesuch"),
    ],
)
def test_tailwind_that_cannot_be_compiled_whole_says_why(head, named):
    layout = opened(head + "<p>Hi")
    assert is_unstyled(layout) and named in layout.missing[0].name


@needs_libraries
def test_icon_fonts_draw_their_icons():
    layout = opened((SAMPLES / "html/fontawesome.html").read_text())
    assert not errors(inspect(layout))
    assert all(node.box.w > 10 for node in layout.nodes if node.tag == "i")
    (ligature,) = (text for text in layout.texts if text.text == "location_on")
    assert ligature.box.w == pytest.approx(ligature.size, abs=1)


@needs_libraries
@pytest.mark.parametrize("version", ["3.3.7", "4.5.2", "5.3.0"])
def test_bootstrap_lays_out_its_grid_and_leaves_the_paper_alone(version):
    link = f'<link rel="stylesheet" href="//cdn.example/bootstrap/{version}/css/bootstrap.min.css">'
    row = '<div class="row"><p class="col-md-6">One</p><p class="col-md-6">Two</p></div>'
    layout = opened(f'{link}<div class="container-fluid">{row}</div>')
    one, two = (text.box for text in layout.texts)
    assert (str(layout.canvas), two.x - one.x, two.y) == ("1280x720", 640, one.y)


def test_a_library_that_is_not_installed_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYPAGE_CACHE", str(tmp_path))
    layout = opened((SAMPLES / "html/tailwind.html").read_text())
    assert is_unstyled(layout) and web_libraries.INSTALL_COMMAND in inspect(layout)[0].message


def test_only_the_pinned_archive_is_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYPAGE_CACHE", str(tmp_path / "cache"))
    archive = tmp_path / "registry/kit/-/kit-1.0.0.tgz"
    archive.parent.mkdir(parents=True)
    with tarfile.open(archive, "w:gz") as tar:
        for name in ("kit.css", "unused.js"):
            tar.addfile(tarfile.TarInfo(f"package/{name}"), io.BytesIO())
    digest = base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()
    registry = (tmp_path / "registry").as_uri()
    other = web_libraries.Library("kit", "1.0.0", "sha512-other", ("*.css",))
    with pytest.raises(AnypageError, match="not the pinned one"):
        web_libraries.install(other, registry)
    assert not other.folder.exists()
    pinned = web_libraries.Library("kit", "1.0.0", f"sha512-{digest}", ("*.css",))
    web_libraries.install(pinned, registry)
    assert [file.name for file in pinned.folder.iterdir()] == ["kit.css"]


def test_a_literal_is_read_and_its_code_is_left_out():
    source = "{a:{50:'x', /* } */ 'b-c':[1,`y`,],f:(t)=>({g:t('h,}')})},p:[require('q')],z:true};"
    assert read_literal(source) == (
        {"a": {"50": "x", "b-c": [1, "y"]}, "p": [], "z": True},
        ["f", "p"],
    )


def test_lucide_icons_are_drawn_under_earlier_names_too():
    icons = '<i data-lucide="clock"></i><i data-lucide="check-circle"></i>'
    (layout,) = measure([page(icons + '<script src="https://cdn.example/lucide"></script>')])
    assert ([picture.box.w for picture in layout.pictures], layout.missing) == ([24, 24], ())


def test_sections_that_appear_on_scrolling_are_shown():
    script = (
        "const o = new IntersectionObserver(all => all.forEach(e => e.target.classList.add('in')));"
        "document.querySelectorAll('.step').forEach(step => o.observe(step))"
    )
    body = f'<p class="step">Shown</p><script>{script}</script>'
    assert not errors(faults_of(body, ".step{opacity:0}.step.in{opacity:1}"))
