import errno
import json
import re
from pathlib import Path

import pptx
import pypdfium2 as pdfium
import pytest

import anypage
from anypage.cli.main import main
from anypage.core.addresses import strings_of
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Item
from anypage.core.errors import InputError
from anypage.core.reading import Reading
from anypage.core.requests import Look
from anypage.dialect.fields import qr_asset
from anypage.pipeline.designing import designed
from anypage.pipeline.result import Result
from tests.support.derendering import difference, without_text
from tests.support.pages import SAMPLES, page_html, picture_bytes

CARD = page_html("<h1>{{name}}</h1><p>Seat {{seat}}</p>", "body{padding:40px}h1{font:70px Lora}")
LONG = "Maximiliana Wolfeschlegel of Hohenzollern and Featherstonehaugh the Younger"


def texts(path):
    with pdfium.PdfDocument(path) as pdf:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]


def guests(*names):
    return [{"Name": name, "seat": f"{seat:03}"} for seat, name in enumerate(names, 1)]


def test_each_row_gets_its_own_pdf_and_one_pdf_holds_all_in_order(tmp_path):
    names = ["Ada", LONG, "Bo", "Cy", "Di", "Ed"]
    outcome = anypage.fill(CARD, guests(*names), tmp_path / "{seat}.pdf", tmp_path / "all.pdf")
    expected = [f"{name} Seat {seat:03}" for seat, name in enumerate(names, 1)]
    assert (outcome.sound, outcome.pages, outcome.fitted) == (True, 6, 1)
    assert [texts(tmp_path / f"{seat:03}.pdf") for seat in range(1, 7)] == [[e] for e in expected]
    assert texts(tmp_path / "all.pdf") == expected


def test_a_long_name_gives_way_and_the_rest_of_the_page_does_not(tmp_path):
    anypage.fill(CARD, guests(LONG), tmp_path / "card.html")
    result = anypage.check(tmp_path / "card-1.html")
    name, seat = result.layout.texts
    assert result.sound
    assert (name.size < 70, seat.size) == (True, 20)


def test_one_deck_holds_a_slide_a_row(tmp_path):
    anypage.fill(CARD, guests("Ada", "Bo"), tmp_path / "all.pptx")
    assert len(pptx.Presentation(tmp_path / "all.pptx").slides) == 2


def test_names_stay_in_their_folder_and_never_replace_one_another(tmp_path):
    names = ["Ada", "ADA", "Ada-2", "../../up", "..", "a\\b:c", "NUL", "é" * 140]
    outcome = anypage.fill(CARD, guests(*names), tmp_path / "out/{name}.html")
    stems = ["Ada", "ADA-2", "Ada-2-2", "up", "row-5", "a-b-c", "_NUL", "é" * 90]
    assert [path.stem for path in outcome.files] == stems
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == set(outcome.files)


def test_an_unknown_field_is_an_error_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match=r'no column "seat".*did you mean "seats"'):
        anypage.fill(CARD, [{"name": "Ada", "seats": 1}], tmp_path / "out/{name}.pdf")
    assert not list(tmp_path.iterdir())


def test_pictures_come_only_from_the_sheet_s_folder_and_are_not_overwritten(tmp_path):
    folder = tmp_path / "job"
    folder.mkdir()
    for path in (tmp_path / "outside.png", folder / "Ada.png"):
        path.write_bytes(picture_bytes())
    (folder / "rows.csv").write_text("name,photo\nAda,Ada.png\nBo,../outside.png\nCy,\n")
    template = page_html('<p>{{name}}</p><img src="{{photo}}" alt="{{name}}" width="90">')
    outcome = anypage.fill(template, folder / "rows.csv", folder / "{name}.png")
    assert outcome.files == [folder / "Ada-2.png"]
    assert [(problem.row, problem.written) for problem in outcome.problems] == [
        (3, False),
        (4, False),
    ]
    assert (folder / "Ada.png").read_bytes() == picture_bytes()


def test_the_command_reports_a_bad_row_by_number_and_goes_on(tmp_path, capsys):
    (tmp_path / "card.html").write_text(CARD)
    (tmp_path / "rows.csv").write_text("Guests\nNAME;Seat\nAda;01\nNg;Bo;02\nCy;03\n")
    paths = [tmp_path / "card.html", tmp_path / "rows.csv", "-o", tmp_path / "all.pdf"]
    assert main(["fill", *map(str, paths), "--json"]) == 1
    assert [problem["row"] for problem in json.loads(capsys.readouterr().out)["problems"]] == [4]
    assert texts(tmp_path / "all.pdf") == ["Ada Seat 01", "Cy Seat 03"]


def test_a_row_s_pdf_holds_no_other_row_s_picture(tmp_path):
    photos = {name: picture_bytes(name, kind="JPEG") for name in ("red", "teal", "gold", "navy")}
    for name, data in photos.items():
        (tmp_path / f"{name}.jpg").write_bytes(data)
    (tmp_path / "rows.csv").write_text("\n".join(["name", *photos]))
    template = page_html('<p>{{name}}</p><img src="{{name}}.jpg" alt="Photo" width="120">')
    outcome = anypage.fill(template, tmp_path / "rows.csv", tmp_path / "{name}.pdf")
    assert [path.read_bytes().count(b"DCTDecode") for path in outcome.files] == [1] * 4


def test_a_full_disk_leaves_no_file(tmp_path, monkeypatch):
    write, written = Path.write_bytes, []

    def room_for_two(path, data):
        if tmp_path in path.parents and len(written) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        written.extend([path] if tmp_path in path.parents else [])
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", room_for_two)
    with pytest.raises(InputError, match=r"No space left on device\. No file was changed"):
        anypage.fill(CARD, guests("Ada", "Bo", "Cy"), tmp_path / "out/{name}.html")
    assert (len(written), list(tmp_path.iterdir())) == (2, [])


def test_no_output_replaces_the_template_its_picture_or_the_sheet(tmp_path):
    (tmp_path / "Ada.png").write_bytes(picture_bytes())
    (tmp_path / "Ada.html").write_text(page_html('<p>{{name}}</p><img src="Ada.png" alt="Logo">'))
    (tmp_path / "rows.csv").write_text("name\nAda\n")
    (tmp_path / "all.pdf").symlink_to("rows.csv")
    inputs = tmp_path / "Ada.html", tmp_path / "rows.csv"
    outcome = anypage.fill(*inputs, tmp_path / "{name}.png", tmp_path / "{name}.html")
    assert [path.name for path in outcome.files] == ["Ada-2.png", "Ada-2.html"]
    with pytest.raises(InputError, match="is an input"):
        anypage.fill(*inputs, tmp_path / "all.pdf")


def test_the_command_reads_the_chosen_tab_and_names_rows_with_blanks(tmp_path, capsys):
    (tmp_path / "card.html").write_text(CARD.replace("seat}}", "value}}"))
    line = ["fill", str(tmp_path / "card.html"), "-o", str(tmp_path / "all.pdf"), "--json"]
    assert main([*line, str(SAMPLES / "sheets/twotabs.xlsx"), "--tab", "Class B"]) == 0
    assert texts(tmp_path / "all.pdf") == ["Eve Seat B"]
    capsys.readouterr()
    (tmp_path / "rows.csv").write_bytes("name,value\nSøren,1\n,2\n".encode("cp1252"))
    assert main([*line, str(tmp_path / "rows.csv"), "--encoding", "windows-1252"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["blanks"], report["notes"]) == ({"name": [3]}, ['"name" is empty in row 3.'])


def template(folder, *blocks, pages=1):
    """A designed template, saved and so read back as a user's would be."""
    content = Content(category="flyer", title="{{name}}", blocks=blocks)
    Result(tuple(designed(Reading(content), Look(canvas=Canvas.parse("a6"), pages=pages)))).save(
        folder / "t.html"
    )
    return folder / "t.html"


def test_a_designed_template_s_content_is_filled_and_set_again_if_it_must_be(tmp_path):
    card = template(tmp_path, Block("paragraph", items=(Item(text="Seat {{seat}}"),)))
    outcome = anypage.fill(card, guests("Ada", LONG * 2), tmp_path / "{row}.html")
    short, long = (anypage.check(path) for path in outcome.files)
    assert (outcome.sound, outcome.fitted, long.sound) == (True, 1, True)
    assert strings_of(short.content) == ["Ada", "Seat 001"]
    assert strings_of(long.content) == [LONG * 2, "Seat 002"]
    assert long.document.design.name == short.document.design.name


def test_no_row_of_a_designed_template_crowds_the_edge(tmp_path):
    card = template(tmp_path, Block("paragraph", items=(Item(text="Seat {{seat}}"),)))
    outcome = anypage.fill(
        card, guests(*("Ann " * n for n in range(1, 9))), tmp_path / "{row}.html"
    )
    for result in map(anypage.check, outcome.files):
        lines, height = [b for t in result.layout.texts for b in t.lines], result.canvas.height
        assert all(0.02 * height < line.y < line.bottom < 0.98 * height for line in lines)


def test_no_row_pushes_the_logo_to_the_edge(tmp_path):
    (tmp_path / "logo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="90"><circle r="80"/></svg>'
    )
    (tmp_path / "label.md").write_text(
        "# {{name}}\n\n1971 {.subtitle}\n\n{{about}}\n\nA gift\n\nKept dry\n\n![](logo.svg) {.logo}"
    )
    label = anypage.make(tmp_path / "label.md", category="product label", size="6x4in")
    rows = [{"name": "Glove", "about": "Soft rubber tips. " * n} for n in (1, 3, 5, 7)]
    outcome = anypage.fill(label, rows, tmp_path / "{row}.html")
    assert outcome.sound
    for result in map(anypage.check, outcome.files):
        (logo,) = (p for p in result.layout.pictures if p.src)
        assert logo.box.bottom < 0.97 * result.canvas.height


def test_a_logo_that_is_cut_off_is_a_fault_that_filling_mends(tmp_path):
    (tmp_path / "logo.png").write_bytes(picture_bytes())
    style = "html,body{overflow:hidden}.logo{position:fixed;bottom:-30px;height:80px}"
    (tmp_path / "card.html").write_text(
        page_html('<h1>{{name}}</h1><img class="logo" src="logo.png">', style)
    )
    assert "logo.png is cut by 30 px" in anypage.check(tmp_path / "card.html").faults[0].message
    outcome = anypage.fill(tmp_path / "card.html", guests("Ada"), tmp_path / "{name}.html")
    assert outcome.fitted == 1 and anypage.check(outcome.files[0]).sound


def test_a_template_of_two_pages_gives_two_for_each_row(tmp_path):
    back = Block("paragraph", items=(Item(text="Seat {{seat}}"),), new_page=True)
    card = template(tmp_path, Block("paragraph", items=(Item(text="Welcome"),)), back, pages=2)
    outputs = [tmp_path / name for name in ("{name}.pdf", "all.pdf", "{name}.png")]
    outcome = anypage.fill(card, guests("Ada", "Bo"), *outputs)
    assert outcome.pages == 4
    assert ["Seat 002" in text for text in texts(tmp_path / "Bo.pdf")] == [False, True]
    assert texts(tmp_path / "all.pdf") == texts(tmp_path / "Ada.pdf") + texts(tmp_path / "Bo.pdf")
    assert (tmp_path / "Bo-page-2.png").exists()
    anypage.fill(card, guests("Ada", "Bo"), tmp_path / "sheets.pdf", sheet="a3", bleed="3mm")
    fronts, backs = texts(tmp_path / "sheets.pdf")
    assert ("Seat" in fronts, backs.count("Seat")) == (False, 2)


@pytest.mark.parametrize(
    "blocks",
    [
        [Block("qr", items=(Item(label="Scan", encodes="https://example.org/{{seat}}"),))],
        [
            Block("contacts", items=(Item(value="example.org/{{seat}}", kind="link"),)),
            Block("qr", items=(Item(label="Scan"),)),
        ],
    ],
)
def test_a_designed_qr_code_is_the_row_s_own(tmp_path, blocks):
    outcome = anypage.fill(template(tmp_path, *blocks), guests("Ada"), tmp_path / "{name}.html")
    code = re.search(rb'class="qrline"[^>]* d="([^"]+)"', qr_asset("https://example.org/001").data)[
        1
    ]
    assert any(code in asset.data for asset in anypage.check(outcome.files[0]).page.assets.values())


def test_a_chart_is_drawn_from_the_row_s_values(tmp_path):
    chart = Block(
        "chart", items=(Item(label="You", value="{{seat}}"), Item(label="All", value="50"))
    )
    rows = [{"name": "Ada", "seat": score} for score in ("10", "90")]
    outcome = anypage.fill(template(tmp_path, chart), rows, tmp_path / "{seat}.html")
    low, high = (anypage.check(path).page for path in outcome.files)
    assert difference(without_text(low), without_text(high)) > 0.5


def test_a_line_goes_with_its_empty_field_and_a_sentence_stays(tmp_path):
    page = page_html(
        "<h1>Welcome {{b}}</h1><p>{{a}}<br>Flat: <b>{{b}}</b><br>Leek</p><p>{{b}} cm</p>"
        "<p>Your seat is {{b}}.</p><p>Crew · {{b}}</p><p>{{aid ? First aider}}</p>"
    )
    rows = [{"a": "A", "b": b, "aid": aid} for b, aid in (("2", "Y"), ("", "no"), ("", "soon"))]
    outcome = anypage.fill(page, rows, tmp_path / "all.pdf")
    full, *short = texts(tmp_path / "all.pdf")
    assert full == "Welcome 2 A Flat: 2 Leek 2 cm Your seat is 2. Crew · 2 First aider"
    assert short == ["Welcome A Leek Your seat is . Crew ·"] * 2
    assert any("neither yes nor no in row 3" in note for note in outcome.notes)


def test_a_designed_label_loses_its_empty_fact_and_takes_the_size_of_its_stock(tmp_path):
    label = anypage.make("# {{dish}}\n\nContains: {{allergens}}", category="product label")
    rows = [{"dish": "Tart", "allergens": "egg"}, {"dish": "Fruit", "allergens": ""}]
    anypage.fill(label, rows, tmp_path / "all.pdf", tmp_path / "{dish}.html", sheet="avery-5163")
    assert texts(tmp_path / "all.pdf")[0].lower().count("contains") == 1
    fruit = anypage.check(tmp_path / "Fruit.html")
    assert strings_of(fruit.content) == ["Fruit"] and fruit.canvas.size_pt == (288, 144)
