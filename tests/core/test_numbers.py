from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anypage.core.numbers import number_in, written_in


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$1,200", "1200"), ("1.200 €", "1200"), ("1.234,56 €", "1234.56"), ("£12.60/hr", "12.6"),
        ("1 200,5", "1200.5"), ("CHF 1'234.50", "1234.5"), ("₹1,23,456", "123456"),
        ("0.125", "0.125"), (".5", "0.5"), ("3.14159", "3.14159"), ("12,5 %", "12.5"),
        ("about 1.2k", "1200"), ("$3.5M", "3500000"), ("3.5 m", "3.5"), ("250ml", "250"),
        ("5万円", "50000"), ("-31%", "-31"), ("−£5", "-5"), ("ML-01", "1"), ("١٢٣", "123"),
        ("Rs.500", "500"), ("2022 6,100", "2022"), ("6th", "6"),
    ],
)  # fmt: skip
def test_reads_numbers_as_people_write_them(text, value):
    assert number_in(text) == Decimal(value)


@pytest.mark.parametrize("text", ["", "free", "9" * 5000, "²"])
def test_words_and_codes_are_no_numbers(text):
    assert number_in(text) is None


def test_a_known_decimal_mark_is_not_taken_for_thousands():
    assert written_in("$1.005", point=".").value == Decimal("1.005")


def test_halves_round_away_from_zero():
    assert written_in("$1.00").write(Decimal("2.665")) == "$2.67"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.sampled_from(["£1,000.00", "1.000,00 €", "1 000,00 zł", "₹1,00,000.00", "CHF 1'000.00"]),
    st.decimals(-(10**9), 10**9, places=2),
)
def test_what_is_written_reads_back(model, value):
    assert written_in(model).write(written_in(model).value) == model
    assert number_in(written_in(model).write(value)) == value
