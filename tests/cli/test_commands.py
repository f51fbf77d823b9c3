import json
import socket
import subprocess
import sys
import zlib

import pytest

import anypage
from anypage.cli.main import COMMANDS, main
from anypage.core.pictures import open_image
from anypage.design.library import designs
from tests.support.pages import SAMPLES, page_html, picture_bytes

BRIEF = "Flyer for NIGHT MARKET, Friday 6 August at Dock Four. $5 entry"
HEAVY = {"torch", "ray", "rapidocr", "cv2", "pptx", "openai", "playwright", "numpy", "fastapi"}


def run(*arguments):
    return main([str(argument) for argument in arguments])


def png_claiming(width, height):
    header = b"IHDR" + width.to_bytes(4) + height.to_bytes(4) + bytes((8, 2, 0, 0, 0))
    return picture_bytes()[:12] + header + zlib.crc32(header).to_bytes(4) + picture_bytes()[33:]


def test_make_writes_each_format_and_reports_as_json(tmp_path, capsys):
    outputs = [tmp_path / f"flyer.{kind}" for kind in ("html", "pdf", "png", "pptx", "docx")]
    assert run("make", BRIEF, "--json", *(f"-o={path}" for path in outputs)) == 0
    assert json.loads(capsys.readouterr().out)["files"] == list(map(str, outputs))
    assert [path.read_bytes()[:2] for path in outputs] == [b"<!", b"%P", b"\x89P", b"PK", b"PK"]
    assert run("check", outputs[0]) == 0
    assert anypage.make(BRIEF).html == outputs[0].read_text("utf-8")


def test_without_an_output_no_file_is_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "night-market.html").write_text("mine")
    assert run("make", BRIEF) == 0
    assert (tmp_path / "night-market.html").read_text() == "mine"
    assert anypage.check(tmp_path / "night-market_2.html").sound


def test_a_brand_file_sets_colour_font_and_logo(tmp_path):
    (tmp_path / "logo.png").write_bytes(picture_bytes("navy"))
    brand = tmp_path / "brand.toml"
    brand.write_text('Colours = ["#0B5D4B"]\nlogo = "logo.png"\n[fonts]\nheading = "lora"\n')
    result = anypage.make(BRIEF, brand=brand)
    assert "#0b5d4b" in result.page.html
    assert max(result.layout.texts, key=lambda text: text.size).stack.startswith("Lora")
    assert picture_bytes("navy") in [asset.data for asset in result.page.assets.values()]


def test_check_reports_every_file_and_draws_faults(tmp_path, capsys):
    files = [SAMPLES / "traps/clean.html", SAMPLES / "traps/ellipsis.html"]
    assert run("check", *files, "--json", "-o", tmp_path / "faults.png") == 1
    assert [page["sound"] for page in json.loads(capsys.readouterr().out)["pages"]] == [True, False]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["faults-1.png", "faults-2.png"]
    assert run("check", tmp_path / "absent.html", files[0]) == 2
    assert "clean.html: sound" in capsys.readouterr().out


def test_a_flood_of_faults_is_cut_to_a_screenful(tmp_path, capsys):
    (tmp_path / "long.html").write_text(page_html("<p>A line</p>" * 300))
    assert run("check", tmp_path / "long.html") == 1
    lines = capsys.readouterr().out.splitlines()
    faults = anypage.check(tmp_path / "long.html").faults
    unlisted = sum(fault.code == "text-off-canvas" for fault in faults) - 20
    assert len(lines) < 30
    assert f"  and {unlisted} more of text-off-canvas; --json lists all" in lines


BAD_INPUTS = {
    "empty": ("fit", "page.html", b""),
    "picture named html": ("fit", "page.html", picture_bytes()),
    "text named html": ("export", "page.html", b"just words"),
    "too deep": ("fit", "page.html", b"<div>" * 5000),
    "css too deep": ("fit", "page.html", b"<p>a<style>" + b"p{" * 100_000),
    "too many elements": ("fit", "page.html", b"<p>a" * 50_000),
    "huge canvas": ("fit", "page.html", b'<body style="width:90000px;height:9px">a'),
    "truncated json": ("compose", "page.json", b'{"texts": ["a"'),
    "nested json": ("compose", "page.json", b'{"texts":' + b"[" * 100_000),
    "wrong json": ("compose", "page.json", b'{"texts": "a"}'),
    "absent picture": ("compose", "page.json", b'{"texts": ["a"], "images": ["absent.png"]}'),
    "blank brief": ("make", "page.md", b" \n"),
    "long brief": ("make", "page.md", b"word " * 30_000),
    "foreign json": ("make", "page.json", b'{"texts": ["a"]}'),
    "truncated docx": ("make", "page.docx", b"PK\x03\x04"),
    "picture outside the folder": ("make", "page.md", b"# A\n\n![](../decoy.png)"),
    "truncated picture": ("derender", "page.png", picture_bytes()[:70]),
    "too many pixels": ("derender", "page.png", png_claiming(40_000, 40_000)),
    "truncated pdf": ("derender", "page.pdf", b"%PDF-1.7\n1 0 obj"),
}


@pytest.mark.parametrize(("command", "name", "data"), BAD_INPUTS.values(), ids=BAD_INPUTS)
def test_bad_input_is_one_line_and_leaves_the_output(tmp_path, capsys, command, name, data):
    (tmp_path / "in").mkdir()
    (tmp_path / "decoy.png").write_bytes(picture_bytes())
    (tmp_path / "in" / name).write_bytes(data)
    (tmp_path / "out.html").write_text("old")
    assert run(command, tmp_path / "in" / name, "-o", tmp_path / "out.html") == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert (tmp_path / "out.html").read_text() == "old"


def test_no_command_fetches_runs_or_reads_outside_its_folder(tmp_path):
    folder, out = tmp_path / "in", tmp_path / "out"
    folder.mkdir()
    (tmp_path / "decoy.svg").write_text('<svg viewBox="0 0 9 9"><desc>DECOY</desc></svg>')
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a.png"
        bait = f'<script>fetch("{url}")</script><img src="{url}"><img src="../decoy.svg">'
        css = (
            f"@import '{url}';p{{background:url({url})}}@font-face{{font-family:a;src:url({url})}}"
        )
        (folder / "page.html").write_text(page_html(f"<p>Hi {{{{name}}}}</p>{bait}", css))
        (folder / "brief.md").write_text(f"# Hi\n\n{bait}\n\n[link]({url})")
        (folder / "elements.json").write_text(json.dumps({"texts": ["Hi", bait]}))
        (folder / "rows.csv").write_text(f"name\n{bait.replace(chr(34), chr(39))}\n")
        page = folder / "page.html"
        for number, arguments in enumerate(
            [
                ("make", folder / "brief.md"),
                ("compose", folder / "elements.json"),
                ("fit", page),
                ("resize", page, "--size", "a6"),
                ("export", page),
                ("fill", page, folder / "rows.csv"),
            ]
        ):
            for kind in ("html", "pdf", "pptx"):
                run(*arguments, "-o", out / f"{number}.{kind}")
        assert run("score", page, "--against", page) < 2
        listener.settimeout(0.2)
        with pytest.raises(TimeoutError):
            listener.accept()
    saved = list(out.glob("*.html"))
    assert len(saved) >= 4
    for path in saved:
        assert "<script" not in path.read_text("utf-8")
        assets = anypage.check(path).page.assets.values()
        assert not any(b"DECOY" in asset.data for asset in assets)


def test_help_loads_nothing_heavy():
    code = (
        "import sys; from anypage.cli.main import COMMANDS, build_parser\n"
        "for name in COMMANDS: build_parser(name).format_help()\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "anypage.cli.train" in loaded
    assert not HEAVY & set(loaded)


def test_a_missing_browser_is_one_line_with_the_fix(tmp_path):
    env = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    line = [sys.executable, "-m", "anypage", "make", BRIEF, "-o", tmp_path / "a.png"]
    done = subprocess.run(line, env=env, capture_output=True, text=True)
    assert done.returncode == 3
    (message,) = done.stderr.splitlines()
    assert "playwright install" in message


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_a_public_function(command):
    assert callable(getattr(anypage, command))


def test_the_catalog_lists_its_designs_and_shows_them(tmp_path, capsys, monkeypatch):
    assert run("catalog") == 0
    assert "keynote" in capsys.readouterr().out
    few = dict(list(designs().items())[:2])
    monkeypatch.setattr("anypage.design.library.designs", lambda: few)
    assert run("catalog", "-o", tmp_path / "designs.png") == 0
    assert len(open_image((tmp_path / "designs.png").read_bytes()).getcolors(1 << 24)) > 100


@pytest.mark.parametrize("name", ["absent.md", "my notes.docx"])
def test_a_mistyped_file_name_is_not_taken_for_a_brief(tmp_path, capsys, name):
    assert run("make", name, "-o", tmp_path / "a.html") == 2
    assert "Cannot read" in capsys.readouterr().err


def test_a_notebook_shows_the_page():
    assert "data:image/jpeg;base64,/9j/" in anypage.check(page_html("Hi"))._repr_html_()
