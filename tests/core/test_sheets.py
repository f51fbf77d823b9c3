import datetime
import io

import openpyxl
import pytest

from anypage.core.errors import InputError
from anypage.core.sheets import parse_sheet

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


def test_a_total_is_not_taken_for_a_record():
    rows = parse_sheet(b"name,paid\nAda,2\nTotal,2\n", "rows").rows
    assert [row.problem for row in rows] == ["", "it is the sheet's total"]
