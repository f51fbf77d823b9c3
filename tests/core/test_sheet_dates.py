import pytest

from anypage import InputError
from anypage.core.sheet_dates import with_dates_in_words
from anypage.core.sheets import sheet_of


def spelt(*cells, locale=None):
    sheet = with_dates_in_words(sheet_of({"Date": cell} for cell in cells), "date_in_words", locale)
    return [row.cells["date_in_words"] for row in sheet.rows]


def test_the_column_or_the_locale_tells_the_day_from_the_month():
    assert spelt("29/01/2027", "2/3/27", "TBC") == ["29 January 2027", "2 March 2027", "TBC"]
    assert spelt("1/29/2027", "2/3/2027") == ["January 29, 2027", "February 3, 2027"]
    assert spelt("2027-03-02", "02.03.2027", locale="de_DE") == ["2. März 2027"] * 2
    with pytest.raises(InputError, match="--locale"):
        spelt("2/3/2027")
