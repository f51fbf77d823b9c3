import datetime
import io
from xml.etree.ElementTree import fromstring

import openpyxl
import pytest

from anypage.core.cell_formats import CellFormats
from anypage.core.errors import InputError
from anypage.core.sheets import SheetOptions, parse_sheet, read_sheet
from tests.support.pages import SAMPLES

CLEAN = [{"full_name": "Zoë Müller", "price": "1,50"}, {"full_name": "José García", "price": "007"}]


def cells(data, expect=()):
    return [row.cells for row in parse_sheet(data, "rows", expect).rows]


def workbook(*rows, formats=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for address, code in (formats or {}).items():
        book.active[address].number_format = code
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('full name,price\nZoë Müller,"1,50"\nJosé García,007\n', "utf-8-sig"),
        ("FULL-NAME;Price\r\nZoë Müller;1,50\r\nJosé García;007\r\n", "cp1252"),
        ("Full_Name\tprice\nZoë Müller\t1,50\nJosé García\t007", "utf-16"),
        ("Guests, 2027\n\nFull Name ; price\n;\nZoë Müller; 1,50\n\nJosé García;007\n\n", "utf-8"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text, encoding):
    assert cells(text.encode(encoding)) == CLEAN


def test_expected_names_find_the_header_of_a_single_column():
    assert cells(b"Guest list\nName\nAda Ng\n", ["name"]) == [{"name": "Ada Ng"}]


def test_rows_keep_their_numbers_and_shifted_cells_are_a_problem():
    first, second = parse_sheet(b"name,city\n\nAda,Oslo\nNg, Bo,Rome\n", "rows").rows
    assert (first.number, first.problem, second.number) == (3, "", 4)
    assert "more cells" in second.problem


def test_workbook_cells_appear_as_the_sheet_shows_them():
    row = [42, 1234.5, datetime.date(2027, 6, 1), 0.125, 4006381333931, 0.1 + 0.2]
    formats = {"A3": "00000", "B3": '"$"#,##0.00', "C3": "d mmmm yyyy", "D3": "0.0%"}
    (shown,) = cells(workbook(["Orders"], list("abcdef"), row, formats=formats))
    expected = ["00042", "$1,234.50", "1 June 2027", "12.5%", "4006381333931", "0.3"]
    assert list(shown.values()) == expected


def test_errors_and_formulas_without_a_result_are_not_taken_for_values():
    (row,) = parse_sheet(workbook(["a", "b", "c"], ["x", "#N/A", "=1+1"]), "rows").rows
    assert set(row.broken) == {"b", "c"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"name,city\n", "no rows"),
        (b'name,city\n"Ada,Oslo\nBo,Rome\n', "quotation mark"),
        (b"name,Name\nAda,Bo\n", "2 columns"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old or locked"),
    ],
)
def test_an_unusable_sheet_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_sheet(data, "rows", ["name"])


def sample(name, **options):
    sheet = read_sheet(SAMPLES / "sheets" / name, ["name"], SheetOptions(**options))
    return [list(row.cells.values()) for row in sheet.rows], " ".join(sheet.notes)


def test_a_doubtful_encoding_is_named_and_can_be_chosen():
    with pytest.raises(InputError, match=r"Windows-1252 gives 'Søren'.*--encoding"):
        sample("western.csv")
    assert sample("western.csv", encoding="windows-1252")[0][1] == ["Søren", "Crème"]
    with pytest.raises(InputError, match="not an encoding"):
        sample("western.csv", encoding="klingon")


def test_errors_in_a_csv_file_are_not_taken_for_values():
    *errors, kept = read_sheet(SAMPLES / "sheets/errors.csv").rows
    assert [set(row.broken) for row in errors] == [{"value"}] * 4
    assert kept.cells["value"] == "007"
    assert cells(b"sep=;\nseat;tag\n#1;#YES!\n") == [{"seat": "#1", "tag": "#YES!"}]


@pytest.mark.parametrize(
    ("name", "rows", "note"),
    [
        ("filtered", [["Ada", "Passed"], ["Cy", "Passed"]], "hidden or filtered: row 3."),
        ("totals", [["Ada", "4"], ["Bo", "5"]], "totals: rows 5, 6. Left out as a footer: row 8."),
        ("twotabs", [["Ada", "A"]], 'not "Class B"; choose another with --tab'),
        ("merged-cells", [["Ana", "Red"], ["Ben", "Red"], ["Cy", "Blue"]], ""),
        ("duration", [["Ada", "Gold", "3:41:00"]], ""),
        ("linebreak", [["Ada", "4 Mar 2027"], ["Bo", "line1\nline2"], ["Cy", ""]], ""),
        ("german-date", [["Ada", "4. März 2027"], ["Bo", "04/03/2027"]], ""),
    ],
)
def test_a_workbook_gives_the_records_that_its_author_sees(name, rows, note):
    found, notes = sample(f"{name}.xlsx", locale="en_GB")
    assert found == rows
    assert note in notes if note else not notes


def test_a_tab_is_chosen_by_name_or_number():
    assert sample("twotabs.xlsx", tab="class b") == sample("twotabs.xlsx", tab="2")
    assert sample("twotabs.xlsx", tab="2") == ([["Eve", "B"]], "")
    with pytest.raises(InputError, match='choose from "Sheet", "Class B"'):
        sample("twotabs.xlsx", tab="Class C")


@pytest.mark.parametrize(
    ("region", "shown"), [("C", "3/4/2027"), ("de_DE.UTF-8", "04.03.2027"), ("ja_JP", "2027/03/04")]
)
def test_a_short_date_follows_the_computer_s_region(monkeypatch, region, shown):
    monkeypatch.setenv("LC_TIME", region)
    rows, notes = sample("german-date.xlsx")
    assert (rows[1][1], "--locale" in notes) == (shown, True)


@pytest.mark.parametrize(
    ("code", "value", "locale", "shown"),
    [
        (27, 46450, "zh_CN", "2027年3月"),
        (31, 46450, "en_US", "2027年3月4日"),
        (58, 46450, "zh_CN", "3月4日"),
        (58, 46450, "ja_JP", "令和9年3月4日"),
        (34, 0.625, "zh_CN", "下午3时00分"),
        (44, 1234.5, "en_US", "$ 1,234.50"),
        (44, -2, "en_US", "$ (2.00)"),
        (4, 1234.5, "de_DE", "1.234,50"),
        ("[$-419]d mmmm yyyy", 46450, "en_US", "4 марта 2027"),
        ("[$-fr-FR]dddd d mmmm", 46450, "en_US", "jeudi 4 mars"),
        ("[$-F800]dddd, mmmm dd, yyyy", 46450, "de_DE", "Donnerstag, 4. März 2027"),
        ("mm-dd-yy", 46450, "de_DE", "03-04-27"),
    ],
)
def test_number_formats_show_as_in_excel(code, value, locale, shown):
    own = f'<numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts>'
    used = f'<cellXfs><xf numFmtId="{code if isinstance(code, int) else 164}"/></cellXfs>'
    styles = fromstring(f"<styleSheet>{own}{used}</styleSheet>")
    formats = CellFormats(styles, datetime.datetime(1899, 12, 30), locale)
    assert formats.show(value, 0).replace(" ", "") == shown.replace(" ", "")


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("Ada,2|Total,2", "Ada"),
        ('Ada,"1,50 €"|Bo,2 €|North total,"3,50 €"|Cy,1 €|Summe,"4,50 €"', "Ada|Bo|Cy"),
        ("Shell,4|Total,9|Esso,2|Total Recall,5", "Shell|Total|Esso|Total Recall"),
        ("Ada,2|,|Bo,", "Ada|Bo"),
        (",(kg)|Ada,2", "Ada"),
        ("Bo,|Ada,2|```", "Bo|Ada"),
        ("Ada,2|,|Printed on 2 January 2027,", "Ada"),
    ],
)
def test_totals_and_footers_are_told_from_records(rows, kept):
    found = cells(f"name,paid|{rows}".replace("|", "\n").encode())
    assert [row["name"] for row in found] == kept.split("|")


def test_a_row_that_sums_its_own_column_is_a_total_whatever_its_label():
    data = workbook(["name", "paid"], ["Ada", 2], ["Bo", 3], ["Yhteensä", "=SUM(B2:B3)"])
    assert [row["name"] for row in cells(data)] == ["Ada", "Bo"]
