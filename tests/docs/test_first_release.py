"""Programs that follow the first release's manual still run. These are its page examples."""

import shlex
from pathlib import Path

import pytest

import anypage
from anypage.cli.main import main

ROOT = Path(__file__).parents[2]
COMMANDS = """
make examples/menu.md --style rustic --variants 3 -o menu.pdf
compose examples/elements.json -o club.html
make examples/menu.md --variants 2 -o menu.html
export menu-1.html -o menu.pdf -o menu.png
export menu-1.html menu-2.html -o deck.pptx
fit examples/overflowing.html -o fitted.html
fit fitted.html --size 1080x1250 -o shorter.html
resize fitted.html --size story -o story.html
"""


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def test_its_commands():
    for line in COMMANDS.strip().splitlines():
        assert main(shlex.split(line)) == 0, line
    assert all(Path(name).exists() for name in ("menu-3.pdf", "menu.png", "deck.pptx"))


def test_its_python():
    flyer = anypage.make("Flyer for Kite Day, 3 May at North Beach. Free entry", styles="playful")
    flyer.save("flyer.html", "flyer.pdf")
    assert flyer.sound
    assert anypage.resize(flyer, "story").to_bytes("png").startswith(b"\x89PNG")
    menus = anypage.make(Path("examples/menu.md"), variants=3)
    assert len([page.provenance["skeleton"] for page in menus.pages]) == 3
    fault = anypage.check("examples/overflowing.html").faults[0]
    assert (bool(fault.code), bool(fault.element), fault.amount > 0) == (True, True, True)
