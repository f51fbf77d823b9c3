import pytest

from anypage.reading.values import kind_of, minutes_in, values_in

KINDS = {
    "price": ["£12.60/hr", "R$ 10,00", "800 ₽", "1.200 €", "$5–$10", "40p", "500円", "CHF 20"],
    "date": [
        "Saturday 12 June 2027", "May 8, 2027", "12.03.2027", "2027-05-01", "19 de junho",
        "12 марта, 19:00", "2018-2022", "Mar 2022 – Present", "2019--2021", "4月10日",
    ],
    "time": ["7pm", "10am-4pm", "9:30", "6.30pm", "14h30", "19 Uhr", "2-4pm", "9:00–17:00"],
    "phone": ["07700 900456", "+44 7700 900123", "(555) 010-0199", "555-0143", "01 55 55 01 02"],
    "email": ["o'neil+jobs@mail.example.co.uk"],
    "link": ["example.org/fair", "https://example.com/a?b=1", "www.example.xyz", "shop.example"],
    "handle": ["@crumb.and_co"],
    "": ["", "Lemon cake $5", "notes.txt", "12", "3.5", "12-34-56", "May contain nuts", "e.g."],
}  # fmt: skip


@pytest.mark.parametrize(("text", "kind"), [(t, k) for k, texts in KINDS.items() for t in texts])
def test_kind_of(text, kind):
    assert kind_of(text) == kind


def test_values_stop_before_the_sentence_does():
    text = "See example.org/fair. Pay £6, or ring 0117 555 0199."
    found = {text[start:end] for _, start, end in values_in(text)}
    assert found == {"example.org/fair", "£6", "0117 555 0199"}


def test_times_are_placed_in_the_day():
    day = ["06:00", "7am", "9.30am", "11-1pm", "12.15", "2", "6.30pm", "19:00"]
    assert [minutes_in(time) for time in day] == [360, 420, 570, 660, 735, 840, 1110, 1140]
