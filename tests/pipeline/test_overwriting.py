"""No output replaces an input that it cannot reproduce."""

import pytest

import anypage
from anypage import InputError
from anypage.cli.main import main
from tests.support.pages import page_html, picture_bytes

NOTICE = "# Notice\n\nThe lift is closed."


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("p.png", "shot-2.png", "logo.png"):
        (tmp_path / name).write_bytes(picture_bytes())
    (tmp_path / "link.png").symlink_to("p.png")
    (tmp_path / "sub").mkdir()
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "notice.md").write_text(f"{NOTICE}\n\n![](p.png)")
    (tmp_path / "brand.json").write_text('{"logo": "logo.png"}')
    (tmp_path / "photo.html").write_text(page_html('<p>Hi</p><img src="p.png" alt="A photo">'))
    (tmp_path / "script.html").write_text(page_html("<p>Hi</p><script>count()</script>"))
    (tmp_path / "links.html").write_text(page_html('<a href="next.html">Next</a>'))
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        ["derender", "scan.pdf", "--page", "2", "-o", "scan.pdf"],
        ["make", NOTICE, "--image", "p.png", "-o", "sub/../p.png"],
        ["make", "notice.md", "-o", "new.html", "-o", "link.png"],
        ["make", NOTICE, "--image", "shot-2.png", "--variants", "2", "-o", "shot.png"],
        ["make", NOTICE, "--brand", "brand.json", "-o", "logo.png"],
        ["read", "notice.md", "-o", "notice.md"],
        ["export", "photo.html", "-o", "p.png"],
        ["export", "photo.html", "links.html", "-o", "photo.html"],
        ["check", "photo.html", "-o", "p.png"],
        ["fit", "script.html", "-o", "script.html"],
        ["fit", "links.html", "-o", "links.html"],
        ["restyle", "photo.html", "--style", "retro", "-o", "photo.html"],
    ],
    ids=lambda arguments: " ".join(arguments[::-1][:1] + arguments[:1]),
)
def test_a_command_that_would_lose_an_input_writes_nothing(folder, capsys, arguments):
    before = contents(folder)
    assert main(arguments) == 2
    assert "choose another name" in capsys.readouterr().err
    assert contents(folder) == before


def test_a_result_remembers_the_inputs_of_those_that_it_came_from(folder):
    story = anypage.resize(anypage.make(NOTICE, images=["p.png"]), "story")
    with pytest.raises(InputError, match="is an input"):
        story.pages[0].save(folder / "p.png")


def test_a_page_may_be_rewritten_in_place_when_nothing_is_lost(folder):
    anypage.make(NOTICE).save("own.html")
    assert main(["restyle", "own.html", "--style", "retro", "-o", "own.html"]) == 0
    assert anypage.check("own.html").document.design.style == "retro"
    assert main(["make", "# Other", "--like", "own.html", "-o", "own.html"]) == 2
    assert main(["fit", "photo.html", "-o", "photo.html"]) == 0
    assert "data:image/png" in (folder / "photo.html").read_text("utf-8")
