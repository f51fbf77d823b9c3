import pytest

from anypage.core.addresses import strings_of
from anypage.core.content import Block, Content, Item
from anypage.reading.amending.notes import amended
from anypage.reading.covering_notes import covering_note
from anypage.reading.rewording import rewordings_in


def priced(heading, **prices):
    items = tuple(Item(title=n.replace("_", " "), value=v, kind="price") for n, v in prices.items())
    return Block("priced", heading=heading, items=items)


MENU = Content(
    title="The Quay",
    blocks=(
        priced("Lunch", Soup="£5.00", Fish_pie="£9.50"),
        priced("Drinks", Tea="£2.00", Iced_tea="£5.00"),
    ),
)
FACTS = (
    Item(value="Friday 7 May 2027", kind="date"),
    Item(value="10am–3pm", kind="time"),
    Item(label="Entry", value="£4", kind="price"),
    Item(value="Old School", kind="place"),
)
FAIR = Content(title="Book Fair", blocks=(Block("facts", items=FACTS),))


@pytest.mark.parametrize(
    ("content", "note", "gone", "new"),
    [
        (FAIR, "Sorry, it's £5 not £4. Leave the rest", ["£4"], ["£5"]),
        (FAIR, "Change the date to Friday 14 May", ["Friday 7 May 2027"], ["Friday 14 May 2027"]),
        (FAIR, "now runs until 4pm", ["10am–3pm"], ["10am–4pm"]),
        (FAIR, "venue is now St Mary's, Elm Road", ["Old School"], ["St Mary's, Elm Road"]),
        (FAIR, 'add "Rain or shine" near the date', [], ["Rain or shine"]),
        (MENU, "tea is 2.20 and take off the fish pie", ["£9.50", "Fish pie", "£2.00"], ["£2.20"]),
        (MENU, "add to drinks: Cocoa 3.10, with cream", [], ["Cocoa", "with cream", "£3.10"]),
        (MENU, "add Leek tart 7.5 to lunch", [], ["Leek tart", "£7.5"]),
        (FAIR, "Need it by 3 May, the printer is £40. Add a map", [], []),
        (MENU, "don't remove the soup", [], []),
        (FAIR, "I'm in until 4pm. 200 copies now, not 100", [], []),
    ],
)
def test_a_remark_changes_only_what_it_means(content, note, gone, new):
    result = amended(content, note)
    before, after = set(strings_of(content)), set(strings_of(result.content))
    assert (before - after, after - before, result.unclear) == (set(gone), set(new), [])


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (MENU, "it's £6 not £5"),
        (MENU, "add Cocoa £3.10"),
        (FAIR, "kids entry is now £2"),
        (FAIR, "RSVP date is now 1 May"),
        (FAIR, "time is now 11am"),
        (FAIR, "entry is now up by £1"),
        (FAIR, "£9 should be £8"),
    ],
)
def test_a_change_that_the_page_cannot_place_is_not_guessed(content, note):
    result = amended(content, note)
    assert result.unclear and strings_of(result.content) == strings_of(content)


def test_a_line_for_the_foot_needs_no_colon():
    (line,), _ = rewordings_in("Put at the bottom Ask about nuts. Open 8am to 7pm. ta, Jo")
    assert line.new == "Ask about nuts. Open 8am to 7pm"


def page(*lines, title="Summer Camp"):
    return Content(
        title=title, blocks=(Block("paragraph", items=tuple(Item(text=t) for t in lines)),)
    )


@pytest.mark.parametrize(
    ("old", "note", "new"),
    [
        ("Saturday 2 May 2026", "Again! Saturday 1 May 2027", "Saturday 1 May 2027"),
        ("$5 a head, teams of 4", "$6 a head", "$6 a head, teams of 4"),
        ("Book with Ann", "bookings are me (Jo) not Ann", "Book with Jo"),
        ("5% off in the shop", "shop discount is 8% now", "8% off in the shop"),
        ("Chess Club", "Chess Club is replaced by Lego Lab", "Lego Lab"),
        ("May 1 – June 6, 2027", "we close July 3", "May 1 – July 3, 2027"),
        ("Entry opens May 2 here", "entry opens May 1. more fun", "Entry opens May 1 here"),
        ("Backed by Acme", 'sponsor line is now "Backed by Acme and Co"', "Backed by Acme and Co"),
        ("Puppy $40", "puppies $50", "Puppy $50"),
        ("For our school bus", "it goes to the new roof not the bus", "For our school bus"),
    ],
)
def test_a_plain_change_is_made_and_a_doubtful_one_is_not(old, note, new):
    result = amended(page(old), note)
    assert new in strings_of(result.content)
    assert bool(result.unclear) == (old == new)


@pytest.mark.parametrize(
    ("note", "is_unclear"),
    [
        ("$32 / members $28", True),
        ("same for 2031", True),
        ("15% for students", True),
        ("Need it by 3 May. A4, 2 pages, 200 copies", False),
        ("glad it is still £4", False),
    ],
)
def test_a_fact_that_does_not_reach_the_page_is_a_fault(note, is_unclear):
    assert bool(covering_note(note, FAIR, "")[0].unclear) == is_unclear
