import re
import shutil
from html import escape
from itertools import count
from pathlib import Path

import pytest
from starlette.exceptions import HTTPException

import anypage
from anypage.core.content import plain
from anypage.core.document import Brand
from anypage.core.errors import InputError
from anypage.core.pictures import read_picture
from anypage.server.bodies import Engines
from anypage.server.studio import journal, views, workspace
from anypage.server.studio import operations as ops
from anypage.server.studio.starting import Start
from anypage.server.studio.versions import Version
from anypage.server.studio.workspace import Workspace
from anypage.server.wording import for_people
from tests.support.pages import SAMPLES, picture_bytes
from tests.support.studio import DISHES, NOTICE

LONG = "with carols, mince pies and a raffle " * 4


class Tab:
    """Sends edits as a browser does, from the state that it last saw."""

    def __init__(self, folder, name, author="a"):
        self.folder, self.author, self.numbers = folder, author, count(1)
        self.space = Workspace(folder, Engines())
        self.state = self.space.open(name)

    def edit_of(self, operation):
        seen = self.state.journal
        return ops.Edit(self.author, next(self.numbers), seen.revision, seen.version, operation)

    def do(self, *operations):
        for operation in operations:
            self.state = self.space.edit(self.state.journal.key, self.edit_of(operation))
        return self.state.version

    def mark(self, tag):
        html = self.state.version.shown.pages[0].html
        return html.partition(f"<{tag} ")[2].partition('data-node="')[2].partition('"')[0]


@pytest.fixture
def folder(tmp_path, menu_html):
    (tmp_path / "menu.html").write_text(menu_html)
    (tmp_path / "notice.html").write_text(NOTICE)
    return tmp_path


def dishes(path):
    return [plain(item.title) for item in anypage.read(path).content.blocks[0].items]


@pytest.mark.parametrize("failing", range(4))
def test_an_edit_takes_effect_once_whichever_write_fails(folder, monkeypatch, failing):
    tab = Tab(folder, "menu")
    edit, writes, write = tab.edit_of(ops.Move("i1", 1)), count(), journal.write_atomically

    def unreliable(path, data):
        if next(writes) == failing:
            raise OSError("No space left on device")
        return write(path, data)

    for module in (journal, workspace):
        monkeypatch.setattr(module, "write_atomically", unreliable)
    with pytest.raises(HTTPException, match="507"):
        tab.space.edit(tab.state.journal.key, edit)
    for _ in range(2):
        Workspace(folder, Engines()).edit(tab.state.journal.key, edit)
    assert dishes(folder / "menu.html") == ["Bean stew", "Leek soup", "Plum tart"]


def test_type_grows_back_after_other_edits(folder):
    menu, notice = Tab(folder, "menu"), Tab(folder, "notice")
    title = notice.mark("h1")
    for tab, write, other in (
        (menu, lambda text: ops.Write("title", text), ops.Write("subtitle", "Open often")),
        (notice, lambda text: ops.Write(title, "", html=text), ops.Recolor("#aa2200", "#0044aa")),
    ):
        sizes = [
            next(text.size for text in tab.do(*edits).layouts[0].texts if "Crumb" in text.text)
            for edits in ([write("Crumb")], [write(f"Crumb {LONG}")], [other, write("Crumb")])
        ]
        assert sizes[0] == sizes[2] > sizes[1]


def test_words_that_no_design_can_hold_are_kept_until_they_fit(tmp_path):
    anypage.make("# Gig\n\nTonight", category="ticket").save(tmp_path / "gig.html")
    tab = Tab(tmp_path, "gig")
    before = tab.state.version.shown.design
    tab.do(ops.Write("subtitle", LONG * 200))
    shown = views.view(*Tab(tmp_path, "gig").state, tab.space.pictures)
    assert shown["content"]["subtitle"] == LONG * 200
    assert "too much" in shown["problem"]
    assert "--" not in shown["problem"]
    after = tab.do(ops.Write("subtitle", "Tomorrow"))
    assert (after.problem, after.shown.design) == ("", before)


def test_a_photo_its_crop_and_the_brand_outlast_other_looks(folder):
    tab, logo = Tab(folder, "menu"), read_picture(picture_bytes("blue"))
    tab.space.brand.save(Brand(("#0b5d4b",), "Lora", logo=logo))
    tab.do(ops.Picture("", "p1", name="pier.png", data=picture_bytes()))
    tab.do(ops.Feature("p1", False), ops.Adjust("p1", focus=(0.2, 0.9)), ops.Restyle(style="retro"))
    tab.do(ops.Restyle(brand=True), ops.Resize("a5"), ops.Adjust("logo", 1.5))
    result = anypage.check(folder / "menu.html")
    design = result.document.design
    assert (design.style, design.brand.heading_font, result.canvas.width) == ("retro", "Lora", 874)
    assert "object-position:20% 90%" in result.page.html
    assert {"pier.png", "logo"} <= result.page.assets.keys()


def test_a_change_made_in_the_file_is_never_overwritten(folder):
    tab = Tab(folder, "notice")
    by_hand = NOTICE.replace("Choir night", "Quiz night")
    (folder / "notice.html").write_text(by_hand)
    title = tab.mark("h1")
    tab.do(ops.Write(title, "Choir day", "Choir night", "Choir day"), ops.Remove(tab.mark("p")))
    assert (folder / "notice.html").read_text() == by_hand
    copy = anypage.check(folder / "notice-copy.html").layout
    assert [text.text for text in copy.texts] == ["Choir day", "Second"]


def test_a_file_that_saving_would_strip_is_edited_in_a_copy(folder):
    scripted = NOTICE.replace("</h1>", "</h1><script>console.log(1)</script>")
    (folder / "notice.html").write_text(scripted)
    tab = Tab(folder, "notice")
    tab.do(ops.Remove(tab.mark("p")))
    assert (folder / "notice.html").read_text() == scripted
    assert tab.state.journal.file == "notice-copy.html"


def test_nobody_undoes_what_they_have_not_seen(folder):
    one, other = Tab(folder, "menu"), Tab(folder, "menu", "b")
    one.do(ops.Remove("i1"))
    other.do(ops.Step(-1))
    assert dishes(folder / "menu.html") == DISHES[1:]
    other.do(ops.Step(-1))
    assert dishes(folder / "menu.html") == DISHES


def test_edits_follow_a_renamed_or_deleted_document(folder):
    tab = Tab(folder, "menu")
    tab.space.discard(tab.space.rename("menu", "Lunch Menu"))
    tab.do(ops.Duplicate("i3", "new"))
    assert dishes(folder / "lunch-menu.html") == [*DISHES, "Plum tart"]
    assert not tab.space.files(".trash")


def test_pages_without_content_are_repeated_moved_and_deleted(folder):
    tab = Tab(folder, "notice")
    first = tab.mark("body")
    tab.do(ops.Duplicate(first, "new", page=True), ops.Write(tab.mark("h1"), "", html="Encore"))
    tab.do(ops.Duplicate(tab.mark("h1"), "again"), ops.Move(first, 1, page=True))
    titles = [page.title for page in anypage.check(folder / "notice.html").pages]
    assert titles == ["Choir night", "Encore Encore"]
    tab.do(ops.Remove(first, page=True))
    with pytest.raises(InputError, match="only page"):
        tab.do(ops.Remove(tab.mark("body"), page=True))


def test_what_was_left_out_stays_out_of_the_file_until_it_is_put_back(tmp_path):
    start = Start(mode="make", words="# Seed Swap\n\nBring spares\n\n<!-- Gate code 4417 -->")
    space = Workspace(tmp_path, Engines())
    space.keep(space.draft(Version.of(start.run(Engines(), None).reports[0])))
    tab = Tab(tmp_path, "seed-swap")
    (clause,) = tab.do(ops.Write("title", "Swap")).left_out
    assert "4417" not in (tmp_path / "seed-swap.html").read_text().partition("@font-face")[0]
    assert tab.do(ops.AddBlock("", "new", text=clause)).left_out == ()
    assert clause in anypage.check(tmp_path / "seed-swap.html").page.html
    again = start.model_copy(update={"put_back": [clause]}).run(Engines(), None)
    assert (clause in again.page.html, again.left_out) == (True, ())


@pytest.mark.parametrize("name", ["menu", "card", "fitted"])
def test_a_page_of_the_first_format_opens_whole_and_takes_an_edit(tmp_path, name):
    path = Path(shutil.copy(SAMPLES / "format-1" / f"{name}.html", tmp_path))
    stored, before = path.read_bytes(), anypage.check(path).layout
    tab = Tab(tmp_path, name)
    assert path.read_bytes() == stored
    html, old = tab.state.version.shown.pages[0].html, before.texts[0].text
    mark = re.search(rf'data-node="(\w+)">\s*{re.escape(escape(old, quote=False))}', html)[1]
    tab.do(ops.Write(mark, "New", old, "New"))
    after = anypage.check(path).layout
    assert [t.text for t in after.texts] == ["New", *(t.text for t in before.texts[1:])]
    assert len(after.pictures) == len(before.pictures)


def test_messages_name_no_option():
    message = (
        "Too much; --size 900x1200 would hold it, or shorten it, or ask for more with --pages."
    )
    assert for_people(message) == "Too much; size 900x1200 would hold it, or shorten it."
