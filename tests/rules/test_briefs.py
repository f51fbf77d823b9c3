import json
import random
from itertools import product
from pathlib import Path

import pytest
from tests.reading import grading

from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.outline import Item, Outline
from anypage.core.requests import Look, MakeRequest
from anypage.resources.catalog.categories import categories
from anypage.rules import markdown_images, read_brief
from anypage.rules.brief.conservation import conserve
from anypage.rules.brief.lines.markdown import lines_of
from anypage.rules.brief.preamble import take_preamble
from anypage.rules.entities import mark, number_in
from anypage.rules.language import language_of
from anypage.rules.lexicon import LANGUAGES, lexicon_for, table
from anypage.rules.result import strings_of

CASES = [case for path in grading.FILES if path.stem != "held-out" for case in grading.cases(path)]
INDEX = Path(__file__).parents[2] / "samples" / "pages" / "index.jsonl"
SAMPLES = [json.loads(line) for line in INDEX.read_text("utf-8").splitlines()]


def read(brief, pictures=(), **look):
    assets = {name: Asset.of(name.encode(), "image/png", 8, 8) for name in pictures}
    return read_brief(MakeRequest(brief, assets, Look(**look)))


def page(reading):
    return "\n".join(strings_of(reading.outline))


def items(reading, role):
    return [item for block in reading.outline.blocks if block.role == role for item in block.items]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["brief"][:30])
def test_brief_meets_its_expectations(case):
    assert [(kind, what) for kind, what, is_met in grading.checks(case) if not is_met] == []


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["id"])
def test_sample_brief_keeps_its_facts_and_finds_its_category(sample):
    reading = read(sample["brief"])
    assert [fact for fact in sample["facts"] if fact not in page(reading)] == []
    assert reading.look.category == sample["category"]
    assert "[" not in page(reading)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["id"])
def test_intention_without_content_gives_listed_placeholders(sample):
    reading = read(sample["intention"], category=sample["category"])
    blanks = [text for text in strings_of(reading.outline) if text.startswith("[")]
    assert len(blanks) >= 3
    assert all(blank in reading.notes[0] for blank in blanks)
    assert "document" not in page(reading).lower()


def test_every_category_can_be_asked_for_by_name():
    for name in categories():
        reading = read(f"I need a {name}")
        assert reading.look.category == name
        assert reading.outline.title
        assert "[" in page(reading)


def test_intention_with_facts_is_read_as_content():
    reading = read("The flyer promotes Winter Market on 4 December at Mill Hall.")
    assert reading.outline.title == "Winter Market"
    assert [item.value for item in items(reading, "facts")] == ["4 December", "Mill Hall"]


@pytest.mark.parametrize(
    "when",
    [
        "Sat 3rd Oct",
        "October 3, 2027",
        "3 Oct. 2027",
        "2027-10-03",
        "10/3/27",
        "03.10.2027",
        "Oct 3–5",
        "the 3rd of October",
        "next Saturday",
    ],
)
def test_dates_are_recognised_as_spelled(when):
    (fact,) = items(read(f"flyer for Apple Day, {when}"), "facts")
    assert fact.value.lower() == when.removeprefix("the ").lower()
    assert fact.label in ("Date", "When")


@pytest.mark.parametrize(
    "price",
    ["$4", "$4.50", "4,50 €", "€ 4,50", "£1,200", "CHF 12.-", "4€50", "₹450", "12 euros", "R$ 20"],
)
def test_prices_are_recognised_as_spelled(price):
    reading = read(f"menu for Kiosk: soup {price}, bread {price}")
    assert [(i.title, i.value) for i in items(reading, "priced")] == [
        ("Soup", price),
        ("Bread", price),
    ]


@pytest.mark.parametrize(
    ("text", "number"),
    [("1.200 €", 1200), ("$1,200.50", 1200.5), ("1,5", 1.5), ("$6.2M", 6.2e6), ("-3%", -3)],
)
def test_number_in(text, number):
    assert number_in(text) == pytest.approx(number)


def test_doubtful_prices_stay_in_their_sentence():
    reading = read("flyer for Fun Fair. entry $5 rides $2 games")
    assert "$5 rides $2 games" in page(reading)


def test_an_account_number_is_no_price_and_no_total_is_computed():
    reading = read("invoice 7 to Acme: 3 posters at $10, setup $5. pay to account 12345678")
    (billed,) = (block for block in reading.outline.blocks if block.role == "table")
    assert billed.rows == (("Posters", "3", "$10"), ("Setup", "", "$5"))
    assert billed.items == ()
    assert "12345678" in page(reading)


def test_asides_steer_the_look_and_are_reported():
    reading = read("poster for Night Swim, June 5. art deco look, navy and gold, A5 landscape")
    assert reading.look.styles == ("art deco",)
    assert reading.look.colors == ("#14284b", "#c9a227")
    assert reading.look.canvas == Canvas.parse("a5-landscape")
    assert "navy" not in page(reading)
    assert "navy and gold" in reading.notes[0]


def test_the_callers_choices_win_over_the_brief():
    chosen = {"category": "menu", "styles": ("swiss",), "canvas": Canvas(500, 700)}
    look = read("poster for Night Swim, A5, retro please", **chosen).look
    assert (look.category, look.styles, look.canvas) == (
        "restaurant menu",
        ("swiss",),
        Canvas(500, 700),
    )


@pytest.mark.parametrize(
    ("brief", "kept"),
    [
        ("lost cat poster. Call 555-0100. Black and white", "Black and white"),
        ("flat to rent, £700 pcm. bright, modern, close to the shops", "modern"),
        ("menu for Loaf: rustic white £4, dark rye £5", "Dark rye"),
        ("poster for Paint Night, May 5. Keep it secret from Sam", "secret from Sam"),
        ("label for Oak IPA. Style: West Coast", "Style"),
        ("workout plan for Kim. squats 3x10", "3x10"),
        ("invite for Pia's Party, May 5. wear bright colours", "bright colours"),
    ],
)
def test_design_words_may_be_content(brief, kept):
    assert kept in page(read(brief))


def test_text_that_would_have_to_be_written_is_named_and_left_out():
    reading = read("infographic about sleep. 35% sleep badly. Add four tips")
    assert "tips" not in page(reading)
    assert "four tips" in reading.notes[0]


def test_markdown_keeps_its_structure_and_wording():
    reading = read(
        "# Launch\n\nmake it so, *really*\nand soon.\n\n## Plan\n\n1. **Build:** the thing\n"
        "2. Ship\n\n- [x] Name\n- [ ] Logo\n\n| A | B |\n|---|---|\n| 1 | 2<br>3 |\n\n"
        "> Bold move.\n> — Kim\n\nSee [the site](https://example.com/x) for <b>more</b>."
    )
    blocks = {block.role: block for block in reading.outline.blocks}
    assert reading.outline.title == "Launch"
    assert "make it so, really" in page(reading)
    assert blocks["steps"].heading == "Plan"
    assert blocks["steps"].items[0] == Item(label="1", title="Build", text="the thing")
    assert blocks["checklist"].items == (Item(label="✓", text="Name"), Item(text="Logo"))
    assert blocks["table"].rows == (("1", "2\n3"),)
    assert blocks["quote"].items == (Item(label="Kim", text="Bold move."),)
    assert "See the site (https://example.com/x) for <b>more</b>." in page(reading)


def test_each_picture_is_placed_once():
    brief = (
        "# Menu\n\n![Our logo](my%20mark.png)\n\n- ![](pie.jpg) Pie $4\n- Tea $2\n\n![]({{a b}})"
    )
    assert markdown_images(brief) == ["my mark.png", "pie.jpg"]
    reading = read(brief, ["my mark.png", "pie.jpg", "extra.png"])
    figures = [(figure.image, figure.kind) for figure in reading.outline.figures]
    assert figures == [("my mark.png", "logo"), ("{{a b}}", "auto"), ("extra.png", "auto")]
    assert items(reading, "priced")[0] == Item(title="Pie", value="$4", image="pie.jpg")


@pytest.mark.parametrize(
    ("asking", "encoded"),
    [
        ("add a QR code to tix.example.com", "https://tix.example.com"),
        ("qr code for {{ticket link}}", "{{ticket link}}"),
        ("QR code of https://example.com/t/{{id}}", "https://example.com/t/{{id}}"),
    ],
)
def test_qr_codes(asking, encoded):
    assert items(read(f"ticket for Gala, May 5, {asking}"), "qr") == [Item(value=encoded)]


@pytest.mark.parametrize(
    ("brief", "lang"),
    [
        ("Einladung zum Sommerfest am 3. Juli", "de"),
        ("Une affiche pour la fête du village", "fr"),
        ("Cartel para la feria del libro", "es"),
        ("Menu for Chez Marie with crème brûlée", "en"),
        ("봄 음악회\n4월 3일 오후 7시", "ko"),
    ],
)
def test_language(brief, lang):
    assert read(brief).outline.lang == lang


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_rule_compiles_and_every_label_exists(lang):
    lexicon = lexicon_for(lang)
    for form in {category.form for category in categories().values()}:
        assert all(lexicon.pattern(rule).groupindex for rule in lexicon.rules(form))
    assert all(map(lexicon.label, ("date", "time", "place", "client", "presented", "days")))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_pattern_that_matches_is_ruled_out_beforehand(lang):
    lexicon = lexicon_for(lang)
    names = {name for file in (lang, "common") for name in table(file)["words"]}
    sources = [*(f"{{{name}}}" for name in names), *lexicon.rules("certificate"), "{date}"]
    briefs = [case["brief"] for case in CASES if language_of(case["brief"]) == lang][:20]
    masks = [part.mask for brief in briefs for part in mark(brief, lexicon).sentences()]
    pairs = list(product(sources, [*masks, "FRİDAY 3 May"]))
    ruled_out = [pair for pair in pairs if not lexicon.could_match(*pair)]
    assert len(ruled_out) > len(pairs) / 2
    assert [(s, mask) for s, mask in ruled_out if lexicon.pattern(s).search(mask)] == []


def test_saved_forms_of_a_brief_read_alike():
    brief = "Café Luna\n\nDRINKS\nTea .... $3\nCafé crème .... $4\nJuice .... $5"
    saved = "\ufeff\n" + brief.replace("\n", " \r\n").replace("é", "e\u0301").replace(" $", "\xa0$")
    assert read(saved) == read(brief)


def test_conservation_restores_what_a_reader_lost():
    brief = "Flyer for Fair. Bring 2 chairs. Free parking."
    outline = conserve(
        brief, Outline("Fair", subtitle="free parking"), ["Flyer"], lexicon_for("en")
    )
    assert [item.text for item in outline.blocks[0].items] == ["Bring 2 chairs."]


def test_no_marked_word_is_lost_or_invented_in_scrambled_briefs():
    chance = random.Random(0)
    words = [word for case in CASES for word in case["brief"].split(" ")] + list('()[]|*#>_"\t\n')
    for _ in range(150):
        parts = chance.choice(CASES)["brief"].split(" ")
        for insert in (chance.choice(words), chance.choice(words), "Zyx 90817"):
            parts.insert(chance.randrange(len(parts) + 1), insert)
        brief = " ".join(parts)
        reading = read(brief, category=chance.choice(["", chance.choice(list(categories()))]))
        told = page(reading) + " ".join(reading.notes)
        assert "zyx" in told.lower(), brief
        assert "90817" in told, brief
        assert set(filter(str.isdigit, page(reading))) <= set(brief) | {"0"}, brief


def test_words_put_into_a_story_are_printed_or_named_in_a_note():
    chance = random.Random(0)
    briefs = (case["brief"] for case in CASES)
    stories = [b for b in briefs if take_preamble(lines_of(b), lexicon_for("en")).story]
    for _ in range(400):
        parts = chance.choice(stories).split(" ")
        added = chance.choice(["zyx qwv", "Zyx Qwv", "zyx 90817"])
        parts.insert(chance.randrange(len(parts) + 1), added)
        reading = read(" ".join(parts))
        told = " ".join([page(reading), *reading.notes]).lower()
        assert all(word in told for word in added.lower().split()), " ".join(parts)


@pytest.mark.parametrize("sign", ["> ", "- ", "1. "])
def test_nesting_keeps_its_words_or_is_refused(sign):
    assert "Deep" in page(read(f"# Notes\n\n{sign * 40}Deep"))
    with pytest.raises(InputError, match="too deeply"):
        read(f"# Notes\n\n{sign * 2000}Deep")


def test_a_long_run_of_tabbed_lines_is_one_table():
    rows = tuple((f"Part {n}", f"Shelf {n}") for n in range(2000))
    lines = map("\t".join, [("Name", "Place"), *rows])
    (block,) = read("# Stock\n\n" + "\n".join(lines)).outline.blocks
    assert (block.header, block.rows) == (("Name", "Place"), rows)


def test_dietary_marks_keep_their_brackets_in_bold_or_plain_names():
    reading = read("# Menu\n*Since 2014*\n\n- **Oats (vg)** – apple, nuts – £6\n- Brownie (gf) £3")
    assert reading.outline.subtitle == "Since 2014"
    assert items(reading, "priced") == [
        Item(title="Oats (vg)", text="apple, nuts", value="£6"),
        Item(title="Brownie (gf)", value="£3"),
    ]


def test_half_of_a_hyphenated_word_names_no_page():
    assert read("card-making workshop flyer, 3 Dec").look.category == "workshop flyer"
    reading = read("volunteer sign-up form for Elm Trust with name, phone, days available")
    assert (reading.outline.kicker, reading.outline.title) == (
        "Volunteer sign-up form",
        "Elm Trust",
    )
    assert [item.label for item in items(reading, "fields")] == ["Name", "Phone", "Days available"]


@pytest.mark.parametrize("news", ["73% of our members cycle to work", "our doors are open again"])
def test_a_statement_and_its_sender_are_a_whole_post(news):
    reading = read(f"instagram post: {news}. Mill Club")
    assert page(reading).lower() == f"{news}\nmill club"


def test_verse_keeps_its_lines_and_stanzas():
    stanzas = ["The rain comes\non small grey feet.", "It sits looking\nOver the town\nAll night"]
    reading = read("# Rain\n\n" + "\n\n".join(stanzas) + "\n\n— Ann Lee")
    assert items(reading, "paragraph") == [
        Item(text=stanzas[0]),
        Item(text=stanzas[1], note="Ann Lee"),
    ]


def test_a_certificate_says_what_its_holder_did():
    reading = read("certificate for {{Name}}, who swam {{Distance}} on {{Award Date}}")
    assert reading.outline.subtitle == "who swam {{Distance}}"
    assert items(reading, "facts") == [Item(label="Date", value="{{Award Date}}")]


@pytest.mark.parametrize("brief", ["", " \n\t", "---", "x" * (limits.MAX_TEXT_CHARS + 1)], ids=len)
def test_empty_and_oversized_briefs_are_refused(brief):
    with pytest.raises(InputError):
        read(brief)


def test_a_story_may_name_its_occasion_in_the_request():
    reading = read(
        "I help out at the library. Could you do a cute book sale poster? It's on 3 May."
    )
    assert reading.outline.title == "Book Sale"
    assert "cute" in reading.notes[0]


def test_a_labelled_sentence_with_an_and_in_it_stays_whole():
    summary = "Eight years building reliable pipelines for retail and health companies"
    outline = read(f"resume: Jordan Blake, Data Engineer\nSummary: {summary}.").outline
    assert any(summary in text for text in strings_of(outline))


@pytest.mark.parametrize(
    "words",
    [
        "1. Preis ein Fahrrad, 2. Preis ein Buch, 3. Preis ein Eis",
        "Open to Year 1. Older children join Year 2. All are welcome",
    ],
)
def test_numbers_that_count_no_steps_stay_in_their_sentence(words):
    reading = read(f"Flyer for Fun Day. {words}")
    assert not items(reading, "steps")
    assert all(digit in page(reading) for digit in "12")


def test_facts_after_a_run_in_list_are_no_part_of_its_last_member():
    reading = read("Poster for Owls. May 3 Leeds, May 5 York, May 7 Bath, tickets $20")
    assert [item.title for item in items(reading, "schedule")] == ["Leeds", "York", "Bath"]
    assert "$20" in page(reading)


def test_a_phrase_is_all_that_an_event_banner_needs():
    assert page(read("Welcome banner, Welcome Home Sergeant Diaz")) == "Welcome Home Sergeant Diaz"


def test_a_dish_may_start_with_a_verb_of_asking():
    reading = read("Menu for Roma. Spotlight salad $12, and highlight the lasagne for $9")
    assert [item.title for item in items(reading, "priced")] == ["Spotlight salad", "Lasagne"]


def test_a_field_may_follow_an_abbreviation():
    (fact,) = items(read("raffle ticket for Elm School. no. {{number}}"), "facts")
    assert (fact.label, fact.value) == ("No.", "{{number}}")


@pytest.mark.parametrize(
    ("brief", "words"),
    [
        ("Poster for Barn Night, Friday 8pm, with the line dancing group", "line dancing group"),
        ("Flyer for Open Day. Definitely show ID at the gate", "show ID"),
        ("Poster for Jazz Night at 8pm from Leeds College students", "Leeds College students"),
        ("Menu for Roma. Pasta with $3 salad", "Pasta with"),
    ],
)
def test_content_that_resembles_a_cue_stays_whole(brief, words):
    assert words in page(read(brief))


def test_a_counted_phrase_after_a_venue_is_not_its_address():
    reading = read("Poster for Forge, Saturday 9am at Mill Hall, 40 Classes Weekly")
    assert [item.text for item in items(reading, "paragraph")] == ["40 Classes Weekly"]


def test_a_get_well_card_may_have_an_adjective():
    reading = read("I need a funny get well card for Sam, love from the team")
    assert (reading.look.category, reading.outline.title) == ("greeting card", "Sam")


def test_a_missing_relative_is_no_lost_pet():
    assert read("Our daughter Emma is missing. Call 555-0100").look.category == "notice sign"
