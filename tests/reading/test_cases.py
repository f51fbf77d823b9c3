"""Briefs read by the trained tagger and grouped, from end to end."""

from pathlib import Path

import pytest

import anypage
from anypage.core.addresses import strings_of
from anypage.reading.briefs import read_brief
from anypage.reading.elements import read_elements
from anypage.reading.markdown import read_markdown
from tests.support.labelled import block, rows


def case(name):
    reading = read_brief((Path(__file__).parent / "cases" / f"{name}.txt").read_text("utf-8"))
    assert not reading.faults
    return reading


#: For each brief: a role of block that it needs, what must be printed, and what must not.
CASES = {
    "arabic": ("contacts", ["9 مارس 2027", "+971 4 555 0123", "أعمال الصيانة"], []),
    "calendar": ("calendar", ["March 2027", "lambing day", "7pm"], ["A4"]),
    "carousel": ("paragraph", ["Writing for the board, not the donor"], ["Slide 2"]),
    "cv": ("entries", ["Trained 60 senior officers in broadcast interviews"], []),
    "door-sign": ("", ["closed", "Monday 3 May", "Tuesday", "9am"], ["door"]),
    "gelato-prices": ("priced", ["2 scoops", "6.50", "(G, E, D)"], []),
    "house": ("facts", ["over £425,000", "Sat 13 Feb", "0117 555 0199", "EPC B"], []),
    "invoice-vat": ("table", ["£900.00", "£295.00", "£1,770.00", "12345678"], ["Add"]),
    "job-ad": ("list", ["£12.60/hr + tips", "28 days holiday pro rata", "30 Jan"], ["Instagram"]),
    "line-chart": ("chart", ["12,400", "Visitors have doubled in four years"], ["line chart"]),
    "lost-cat": ("contacts", ["Miso", "please don't chase him", "£100"], ["Tear-off"]),
    "membership-tiers": ("plans", ["£25/month", "free events"], ["Highlight"]),
    "menu-40": ("priced", ["Tagliere Misto (for 2)", "(G, E, D, N) (V)"], []),
    "name-badge": ("", ["{{Name}}", "{{Role}}", "{{Organisation}}"], ["with"]),
    "org-chart": ("tree", ["Helen Park", "Mel Diaz"], ["Reporting"]),
    "portuguese": ("facts", ["Festa Junina", "R$ 10,00", "crianças não pagam"], ["colorido"]),
    "poster-june": ("facts", ["Saturday 12 June 2027", "tractor rides", "£6"], ["A3"]),
    "poster-may": ("facts", ["Saturday 15 May 2027", "willowfarm.example.org/fair"], ["A3"]),
    "prompt-with-design-directions": (
        "", ["Spring Tune-Up", "Half Price Brakes", "April Only"], ["bold", "brick"],
    ),
    "russian": ("facts", ["Вечер джаза", "400 ₽"], ["Афиша"]),
    "thumbnail": ("", ["I baked sourdough for 30 days"], ["YouTube", "["]),
    "trifold": ("priced", ["Grow with us", "£19", "01453 555 010"], ["Front"]),
    "voucher": ("fields", ["£50", "Expiry", "not exchangeable for cash"], ["by hand"]),
    "wage-as-tips": ("facts", ["£12.60/hr + tips", "jobs@example.com"], []),
    "worksheet": ("questions", ["24 ÷ 4 =", "How many apples does he have?"], ["Leave space"]),
    "yoga-timetable": ("week", ["Lunchtime stretch", "closed", "£70/month"], []),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    role, printed, unprinted = CASES[name]
    content = case(name).content
    page = "\n".join(strings_of(content))
    assert not role or role in {each.role for each in content.blocks}
    assert [text for text in printed if text not in page] == []
    assert [text for text in unprinted if text in page] == []


def test_loose_dishes():
    reading = read_elements(["Harbour Cafe", "Shakshuka $14", "Toast $6", "Lemon cake $5"])
    assert reading.content.title == "Harbour Cafe"
    assert rows(block(reading, "priced").items, "value") == ["$14", "$6", "$5"]


@pytest.mark.parametrize("request_", ["Make this an elegant menu:", "can you tidy this up please?"])
def test_a_request_above_markdown_is_not_printed(request_):
    reading = read_markdown(f"{request_}\n\n# Luca\n\n- Soup $5\n- Pie $9")
    assert (reading.content.kicker, reading.left_out) == ("", (request_,))


@pytest.mark.parametrize("date", ["Saturday 12 June 2027", "3 Oct", "Sunday 19 December"])
def test_a_changed_date_gives_the_same_design(date):
    brief = (Path(__file__).parent / "cases/poster-may.txt").read_text("utf-8")
    briefs = (brief, brief.replace("Saturday 15 May 2027", date))
    first, second = (anypage.make(text).document.design for text in briefs)
    assert first == second
