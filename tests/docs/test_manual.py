"""The manual's examples run, its links lead somewhere, and its command reference is current."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from anypage.cli.main import build_parser, main
from scripts.command_reference import TARGET, reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])


def blocks(page):
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


def commands(block):
    """The arguments of each anypage command in a block."""
    lines = re.split(r"\n(?=\$ |anypage |\./)", block.replace("\\\n", " "))
    words = (shlex.split(line.removeprefix("$ "), comments=True) for line in lines)
    return [line[1:] for line in words if line[0] in ("anypage", "./run")]


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    for folder in ("examples", "tests"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    for language, block in blocks(page):
        if language == "python":
            (tmp_path / "example.py").write_text(block, "utf-8")
            runpy.run_path("example.py", run_name="__main__")
        elif language == "sh":
            for arguments in commands(block):
                assert main(arguments) == (arguments[0] == "check"), arguments
        elif language == "console":
            for arguments in commands(block):
                build_parser(arguments[0]).parse_args(arguments)


@each_page
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_command_reference_is_current():
    assert TARGET.read_text("utf-8") == reference()
