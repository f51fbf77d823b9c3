"""`read` takes any source, and `make` takes back what it wrote."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import anypage
from anypage import InputError
from anypage.cli.main import main
from anypage.core.addresses import strings_of
from anypage.core.content_json import to_json
from tests.support.pages import picture_bytes

MENU = "# Soup Day\n\n## Soups\n\n- Miso, *fresh* tofu – 4.50\n- Leek – 5.00\n\n![Soup](bowl.png)"
INVOICE = """# Invoice 7

| Item | Quantity | Price | Amount |
|---|---|---|---|
| Frames | 3 | $12.50 | |
| Glass | 1 | $4.00 | |
| Total | | | {} |
"""


@pytest.fixture(scope="module")
def menu(tmp_path_factory):
    folder = tmp_path_factory.mktemp("menu")
    (folder / "bowl.png").write_bytes(picture_bytes(size=(900, 600)))
    (folder / "menu.md").write_text(MENU, "utf-8")
    made = anypage.make(folder / "menu.md")
    made.save(*(folder / f"menu.{kind}" for kind in ("html", "docx", "pptx")))
    return folder, made


@pytest.mark.parametrize("output", ["content.md", "content.json"])
def test_what_is_read_from_a_page_makes_the_same_content_with_its_pictures(menu, tmp_path, output):
    folder, made = menu
    assert main(["read", str(folder / "menu.html"), "-o", str(tmp_path / output)]) == 0
    again = anypage.make(tmp_path / output)
    assert strings_of(again.content) == strings_of(made.content)
    assert [*again.document.pictures.values()] == [*made.document.pictures.values()]


def test_read_prints_the_same_text_whatever_the_design_and_size(menu, tmp_path, capsys):
    folder, made = menu
    anypage.restyle(anypage.resize(made, "letter"), "retro").save(tmp_path / "other.html")
    printed = []
    for path in (folder / "menu.html", tmp_path / "other.html"):
        assert main(["read", str(path)]) == 0
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1]
    assert "*fresh*" in printed[0]


@pytest.mark.parametrize("kind", ["docx", "pptx"])
def test_office_files_are_sources_under_any_name(menu, kind):
    folder, _ = menu
    reading = anypage.read(("upload", (folder / f"menu.{kind}").read_bytes()))
    assert "Leek" in " ".join(strings_of(reading.content))
    assert reading.pictures


def test_content_may_be_a_value_a_mapping_or_json_text():
    content = anypage.read("# Notice\n\nThe lift is closed.").content
    for source in (content, json.loads(to_json(content)), to_json(content)):
        assert anypage.read(source).content == content


def test_sums_are_worked_out_and_a_wrong_total_is_a_fault():
    made = anypage.make(INVOICE.format(""))
    assert {"$37.50", "$41.50"} <= set(strings_of(made.content))
    edited = made.html.replace(">3<", ">4<")
    assert not anypage.check(edited).sound
    assert "$54.00" in strings_of(anypage.fit(edited).content)
    wrong = anypage.make(INVOICE.format("$40.00"))
    assert [fault.code for fault in wrong.faults].count("wrong-sum") == 1


@pytest.mark.parametrize(
    ("name", "advice"), [("a.pdf", "a.pdf"), ("a.doc", "save it as .docx"), ("a.ods", "xlsx")]
)
def test_a_file_of_another_kind_names_the_next_step(name, advice):
    with pytest.raises(InputError, match=advice):
        anypage.read((name, b"\x00\x01"))


def test_markdown_loads_neither_the_encoder_nor_the_browser():
    code = "import sys, anypage; anypage.read('# Notice\\n\\nClosed.'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"onnxruntime", "torch", "tokenizers", "playwright"} & set(loaded)


def test_importing_a_module_hides_no_public_function():
    modules = {path.stem for path in Path(anypage.__file__).parent.iterdir()}
    assert not modules & set(dir(anypage))
