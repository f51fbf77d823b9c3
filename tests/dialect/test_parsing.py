import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anypage import InputError
from anypage.dialect import parse
from tests.support.pages import CANVAS, page, picture_bytes

ACTIVE = [
    "<script>DANGER()</script>",
    '<p onclick="DANGER()">a</p>',
    '<a href="javascript:DANGER()">a</a>',
    '<iframe src="DANGER"></iframe>',
    '<link rel="stylesheet" href="DANGER">',
    '<meta http-equiv="refresh" content="0;url=DANGER">',
    '<img srcset="DANGER 1x">',
    '<svg><image href="DANGER"/><use href="DANGER#a"/><script>DANGER</script></svg>',
    '<style>@import "DANGER";p{background:url(DANGER)}</style>',
    "<style>p{background:u\\72l(DANGER)}@\\69mport 'DANGER';</style>",
    "<style>p{background:image-set('DANGER' 1x)}</style>",
    '<p style="background:URL( DANGER )">a</p>',
    '<form action="DANGER"><button formaction="DANGER">a</button></form>',
    '<table background="DANGER"><tr><td>a</td></tr></table>',
]
FRAGMENTS = [
    *ACTIVE,
    *"<p> </p> <div> </div> <table> <svg> <math> <style> </style>".split(),
    *"<b> <x-y> <select> é 字 &amp; <".split(),
    "<style>p{font:bold 2em/1 Georgia,serif;--f:'Gotham',sans-serif}</style>",
    '<p style="font-family:Impact">',
    '<img src="https://picsum.photos/20/30" alt="a > b">',
]


@pytest.mark.parametrize("markup", ACTIVE)
def test_nothing_that_runs_or_fetches_survives(markup):
    marks = r'data-missing="[^"]*"|url\(data:,missing=\w+\)'  # they only name what was removed
    assert "DANGER" not in re.sub(marks, "", page(markup).html)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=8))
def test_sanitising_twice_changes_nothing(fragments):
    once = page("".join(fragments))
    assert parse(once.html, CANVAS).html == once.html


def test_unknown_elements_keep_their_words():
    assert "<p>one two</p>" in page("<p>one <x-chip>two</x-chip></p>").html


def test_only_pictures_in_the_pages_folder_are_read(tmp_path):
    folder = tmp_path / "site"
    (folder / "art").mkdir(parents=True)
    for path in (folder / "art/my photo.png", tmp_path / "decoy.png", folder / "notes.txt"):
        path.write_bytes(picture_bytes())
    (folder / "link.png").symlink_to(tmp_path / "decoy.png")
    decoy = tmp_path / "decoy.png"
    sources = ["art/my%20photo.png", "../decoy.png", decoy, decoy.as_uri(), "link.png", "notes.txt"]
    document = page("".join(f'<img src="{source}">' for source in sources), base=folder)
    assert list(document.assets) == ["art/my%20photo.png"]


@pytest.mark.parametrize(
    ("declaration", "pinned"),
    [
        ("font-family:Georgia,serif", "font-family:'Lora',Georgia,serif"),
        ("font:italic 2em/1.2 Times New Roman", "font:italic 2em/1.2 'PT Serif',Times New Roman"),
        ("font:12px/normal monospace", "font:12px/normal 'Roboto Mono',monospace"),
        ("--title:Nonesuch,cursive", "--title:'Dancing Script',Nonesuch,cursive"),
        ("font-family:'Lato',serif", "font-family:'Lato',serif"),
        ("font-family:var(--title),serif", "font-family:var(--title),serif"),
        ("font:inherit", "font:inherit"),
        ("--tone:teal", "--tone:teal"),
    ],
)
def test_a_bundled_family_leads_every_font_stack(declaration, pinned):
    assert re.search(r"h1\{(.*?)\}", page("", f"h1{{{declaration}}}").html)[1] == pinned


@pytest.mark.parametrize("body", ["<div>" * 300, "<p>a</p>" * 10_001, "a " * 1_000_001])
def test_pages_past_a_limit_are_refused(body):
    with pytest.raises(InputError, match="limit"):
        page(body)
