import json

import numpy as np
import pptx
import pypdfium2 as pdfium
import pytest

import anypage
from anypage.browser import open_page
from anypage.cli.main import main
from anypage.core.errors import InputError
from anypage.exporters.pdf import PrintRun, to_pdfs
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


@pytest.mark.parametrize("name", ["book-cover", "event-flyer", "ticket"])
def test_a_page_printed_with_others_looks_as_it_does_alone(name):
    page, layout = open_page((SAMPLES / f"pages/{name}.html").read_text("utf-8"))
    pdfs = PrintRun([page] * 3, [layout] * 3).separate()[-1], next(to_pdfs([page]))
    shared, alone = (pdfium.PdfDocument(pdf)[0].render(0.5).to_numpy().astype(int) for pdf in pdfs)
    assert np.abs(shared - alone).mean() < 0.5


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
