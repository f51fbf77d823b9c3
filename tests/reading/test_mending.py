"""Mistakes of kinds that the tagger makes, and what grouping makes of them."""

import pytest
from msgspec.structs import replace

from anypage.core.addresses import strings_of
from anypage.reading.briefs import read_tagged
from anypage.reading.elements import read_tagged_elements
from anypage.reading.markdown import read_markdown
from tests.support.labelled import block, labelled, read, rows


@pytest.mark.parametrize(
    ("marked", "guess", "category"),
    [
        ("a [kind menu]", "youtube thumbnail", "restaurant menu"),
        ("a [kind menu]", "cafe menu", "cafe menu"),
        ("a [kind poster]", "notice sign", "notice sign"),
        ("a [kind poster]", "web banner", "event poster"),
        ("a [kind slide]", "save the date", "presentation slide"),
        ("Tri-fold [kind brochure]", "price list", "trifold brochure"),
        ("a [kind poster] for our new deck", "event poster", "event poster"),
    ],
)
def test_the_users_word_for_the_page_wins_where_it_says_more(marked, guess, category):
    assert read(f"{marked}: [title T]", guess).content.category == category


@pytest.mark.parametrize(
    ("marked", "texts"),
    [
        ("[item Dog walk] [item (30 min)] [+price $22]", ["Dog walk (30 min)", "$22"]),
        ("[text Garage in use] [note 24 hours]", ["Garage in use 24 hours"]),
        ("[price £2] [price per head]", ["£2 per head"]),
        ("[text Students must register by] [date Feb 4]", ["Students must register by Feb 4"]),
        ("outside [place the hut]", ["outside the hut"]),
        ("[label RSVP to] Mark on [+contact 555-0100]", ["RSVP to Mark", "555-0100"]),
        ("Client: [value Metro Ltd]", ["Client", "Metro Ltd"]),
    ],
)
def test_a_phrase_stays_in_one_piece(marked, texts):
    reading = read(f"[title T]. [brand B]. {marked}.", "event poster")
    assert strings_of(reading.content) == ["B", "T", *texts]


def test_a_writer_who_uses_no_punctuation_has_nothing_run_together():
    reading = read("[title T] [text bring cake] [date Friday] [text no dogs]", "event poster")
    assert sorted(strings_of(reading.content)) == ["Friday", "T", "bring cake", "no dogs"]


def test_two_prices_are_a_reduction_only_if_the_user_says_so():
    facts = block(read("[title T], [label Entry] [+price £12] or [+price £8]"), "facts")
    assert not facts.items[0].was


def test_doubtful_words_beside_the_title_are_kept():
    text, tagging = labelled("now hiring [title line] cooks. [price $18]")
    content = read_tagged(text, replace(tagging, doubtful=((0, 10), (16, 21)))).content
    assert (content.kicker, content.title) == ("now hiring", "line cooks")


def test_sessions_that_were_joined_to_one_day_keep_their_own_times():
    marked = "[title T]\n[date Mon] [+time 4pm] [+item ballet], [+time 5pm] [+item tap]"
    schedule = block(read(marked, "event schedule"), "schedule")
    assert rows(schedule.items, "label", "title") == [("4pm", "ballet"), ("5pm", "tap")]


def test_a_pasted_menu_keeps_its_allergens_and_prices():
    marked = (
        "[title T]\n[item Soup] - [+desc leek] ([+desc D, C]) (V) [+price 6]\n"
        "[item Pie] - [+desc beef (G) 12]\n[item Ice] - [item 1 scoop] [+price 3] / "
        "[item 2 scoops] [+price 5]"
    )
    soup, pie, ice = block(read(marked, "cafe menu"), "priced").items
    assert rows([soup, pie], "text", "value") == [("leek (D, C) (V)", "6"), ("beef (G)", "12")]
    assert rows(ice.items, "title") == ["1 scoop", "2 scoops"]


def test_tabs_make_a_table_whatever_the_tagger_says():
    marked = "[title T]\n\t[item Mon]\t[+date Tue]\nAnn\t[time 9-5]\toff\n[text Bob\toff]\t9-1"
    table = block(read(marked), "week")
    assert [table.header, *(row.cells for row in table.items)] == [
        ("", "Mon", "Tue"), ("Ann", "9-5", "off"), ("Bob", "off", "9-1"),
    ]  # fmt: skip


def test_a_pasted_letters_paragraph_is_whole():
    marked = (
        "[text Dear Al],\nI give [title notice] on [text my flat at 5 Canal View]. "
        "[text I leave on] [date 31 May].\n[text Yours],\n[value Bo]"
    )
    texts = strings_of(read(marked, "business letter").content)
    assert texts[1] == "I give notice on my flat at 5 Canal View. I leave on 31 May."


@pytest.mark.parametrize(
    "marked",
    [
        "[item 30 chairs] @ [+price $10], [label delivery] [+price $100]. [note add 10% tax]",
        "[item 30 chairs at] [+price $10], [item delivery] [+price $100]. Add 10% tax.",
        "[item chairs], [value 30] x [+price $10]. [item van] [+price $100], [+value tax 10%]",
        "[heading Goods] [item chairs] [+price $300] [heading Extras] [item van] [+price $100] "
        "[feature plus 10% tax]",
    ],
)
def test_an_invoices_total_takes_in_every_line_and_tax(marked):
    reading = read(marked, "invoice")
    assert block(reading, "table").totals[-1].value == "$440"
    assert not reading.left_out


def test_a_term_that_mentions_a_discount_is_not_taken_off():
    marked = "[item a] [+price $5], [item b] [+price $5]. [note 2% discount if paid by Friday]"
    assert rows(block(read(marked, "invoice"), "table").totals, "value") == ["$10"]


def test_a_price_for_each_of_an_unknown_number_gives_no_total():
    marked = "[item some chairs] [+price $5 each], [item van] [+price $50]"
    assert not block(read(marked, "invoice"), "table").totals


def test_a_pasted_invoice_keeps_its_own_header_and_two_parties():
    marked = (
        "[label From] [brand A Ltd] [label to] [+value B Ltd], [+place 1 Road]\n"
        "[label Work] | [label Hours] | [label Rate] | [label Sum]\n"
        "[item Design] | [+value 2] | [+price £40] | [+price £80]\n[label Total] [+price £90]"
    )
    reading = read(marked, "invoice")
    assert rows(block(reading, "cards").items, "title") == ["A Ltd", "B Ltd"]
    assert block(reading, "table").header[0] == "Work"
    assert [fault.code for fault in reading.faults] == ["wrong-sum"]


def test_a_menus_leaders_go_and_its_numbers_stay():
    marked = (
        "[title T]\n[heading Rice]\n[item 14]. [item Plain] [+price . . . . . 2.50]\n"
        "15. [item Fried ......] [price 3]"
    )
    priced = block(read(marked, "takeaway menu"), "priced")
    assert rows(priced.items, "label", "title", "value") == [
        ("14", "Plain", "2.50"), ("15", "Fried", "3"),
    ]  # fmt: skip


def test_a_wrapped_line_is_one_point():
    marked = (
        "[title Sam]\n[heading Work]\n[item Engineer] [+date 2023]\n"
        "• [+point Cut checkout latency by 35% by rewriting the session]\n[item cache in Go]"
    )
    [job] = block(read(marked, "resume"), "entries").items
    assert job.items[0].text.endswith("the session cache in Go")


def test_a_letters_address_is_one_block_and_its_last_line_a_signature():
    marked = (
        "[brand Jo Ek]\n\n[value Mr Patel]\n[brand Lettings Ltd]\n[place 2 Queen Square]\n\n"
        "[text Dear Mr Patel],\n[text I am leaving].\n[text Yours],\n[text Jo Ek]"
    )
    reading = read(marked, "business letter")
    assert rows(block(reading, "facts").items, "value")[-1].endswith("Ltd\n2 Queen Square")
    assert rows(block(reading, "signatures").items, "title") == ["Jo Ek"]


def test_an_unprinted_subject_before_the_kind_of_page_is_reported():
    assert read("Bridal shower [kind invite] for [title Chloe]").left_out == ("Bridal shower",)


def test_a_quantity_at_a_price_is_a_line_even_without_a_name():
    marked = "[value 4,200 words] at [+price 0.12 eur], [item proofreading] [+price 70]"
    assert block(read(marked, "invoice"), "table").totals[-1].value == "574.00 eur"


def test_an_amount_that_a_worked_out_total_leaves_out_is_reported():
    reading = read(
        "[item a] [+price $5], [item b] [+price $5]. [date 3 May]. [price $9]", "invoice"
    )
    assert reading.notes == ('"$9" is not counted in the total.',)


def test_numbers_that_count_on_are_no_items():
    marked = (
        "[title Rules] 1. [item shower] [item 2]. [item no glass] [item 3]. [item out by] [+time 9]"
    )
    steps = block(read(marked, "rules sign"), "steps")
    assert rows(steps.items, "label", "text")[1:] == [("2", "no glass"), ("3", "out by 9")]


def test_a_name_before_a_colon_heads_its_list():
    reading = read("[title Jobs]. [heading Mia]: [item cat]. [item Leo]: [item bins]", "checklist")
    assert [each.heading for each in reading.content.blocks] == ["Mia", "Leo"]


def test_the_rest_of_the_titles_clause_is_its_subtitle():
    content = read("[title 20% off] [offer your next order], [date May]", "coupon").content
    assert content.subtitle == "your next order"


@pytest.mark.parametrize(
    ("marked", "texts"),
    [
        ("at [time 1pm], [label no wait] [+time 4pm]", ["4pm"]),
        ("[price £4] sorry I mean [price £5]", ["£5"]),
        ("[date Monday] or [date Friday]", ["Monday", "Friday"]),
        ("[date Monday], sorry, [date Friday] too", ["Monday", "Friday"]),
        ("[text Gas is off] on [date Monday] [text for tests]", ["Gas is off on Monday for tests"]),
        ("[label Keys] from [label Al] on [+contact 555-0100]", ["Keys from Al", "555-0100"]),
        ("[offer Join] at [contact example.com]", ["Join", "example.com"]),
        ("Ring [contact 555-0100]", ["Ring", "555-0100"]),
        ("[date must end] [date Sunday]", ["must end Sunday"]),
        ("[note two each] from [note the office]", ["two each from the office"]),
        ("[text no dogs] [text red]", ["no dogs"]),
        ("[item Tart] [+price 3] (gf), [item Bun] [+price 2]", ["Tart", "3", "(gf)", "Bun", "2"]),
        ("Put [contact 555-0100]", ["555-0100"]),
        ("[item Yoga] (Raj), [item Tap] (in bold)", ["Yoga", "Raj", "Tap"]),
    ],
)
def test_a_clause_is_read_as_a_whole(marked, texts):
    reading = read(f"[title T]. [brand B]. {marked}.", "event poster")
    assert strings_of(reading.content) == ["B", "T", *texts]


def test_a_short_omission_is_listed_unless_it_is_small_talk():
    assert read("hi, [title Bake sale] indoors, [date Friday] please").left_out == ("indoors",)


def test_a_list_keeps_the_users_name_for_it():
    content = read("[kind Kit list] for [title camp]: [item mug], [item hat]", "checklist").content
    assert (content.kicker, content.title) == ("Kit list", "camp")


def test_a_signer_has_a_line():
    reading = read("[title Al]. [label signed by] [+value Jo Ek], [field Coach]", "certificate")
    assert rows(block(reading, "signatures").items, "title", "text") == [("Jo Ek", "Coach")]


def test_a_ratio_is_a_figure():
    marked = "[title Bees]: [value 270] [+label species], [value 1 in 3] [+label meals]"
    assert rows(block(read(marked, "infographic"), "figures").items, "value") == ["270", "1 in 3"]


def test_tax_leaves_out_a_line_that_is_exempt():
    marked = "[item 2 hours tuning] at [+price £10], [item books] [+price £100] ([+desc no VAT])"
    table = block(read(f"{marked}, [label VAT 20%]", "invoice"), "table")
    assert table.items[0].cells[:2] == ("tuning", "2 hours")
    assert rows(table.totals, "value") == ["£120", "£4", "£124"]


@pytest.mark.parametrize(
    ("marked", "role", "records"),
    [
        (
            "[heading 1]\n[item Dig]\n[item 2]\n[text Sow]\n[value 3]\n[item Reap]",
            "steps",
            [("1", "Dig"), ("2", "Sow"), ("3", "Reap")],
        ),
        (
            "[date 3 May]\n[+time 18:00]\n[+place Brass]\n[+time 20:00]\n[place Folk]",
            "schedule",
            [("18:00", "Brass"), ("20:00", "Folk")],
        ),
    ],
)
def test_loose_texts_are_grouped_by_their_rhythm(marked, role, records):
    text, tagging = labelled(f"[title T]\n{marked}")
    reading = read_tagged_elements(text.split("\n"), tagging)
    assert rows(block(reading, role).items, "label", "title") == records


def test_a_short_markdown_resume_is_known_by_its_headings():
    reading = read_markdown("# Al Ek\n\n## Education\n- Art\n\n## Work\n- Sheds")
    assert reading.content.category == "resume"


def test_a_quote_that_opens_with_its_number_is_no_invoice():
    content = read("[label Quote] [+value Q-1]\n[item Fence] [+price £9]", "invoice").content
    assert (content.title, content.subtitle) == ("Quote Q-1", "")


@pytest.mark.parametrize("marked", ["[field From lines]", "[field From] [field lines]"])
def test_the_word_that_asks_for_lines_labels_none(marked):
    fields = block(read(f"[title T] with [field To], {marked}"), "fields")
    assert rows(fields.items, "label") == ["To", "From"]


@pytest.mark.parametrize(
    ("remark", "total", "faults"),
    [("10% school discount", "$90", []), ("10% discount for old friends", "$100", ["wrong-sum"])],
)
def test_a_discount_is_taken_off_or_is_a_fault(remark, total, faults):
    reading = read(f"[item a] [+price $50], [item b] [+price $50]. [offer {remark}]", "invoice")
    assert block(reading, "table").totals[-1].value == total
    assert [fault.code for fault in reading.faults] == faults


def test_an_old_price_is_struck_even_if_now_was_marked():
    content = read("[title T]. [item loaf] was [+was £4] [label now] [+price £3]").content
    assert rows(content.blocks[0].items, "was", "value") == [("£4", "£3")]


def test_a_label_before_a_blank_is_a_line_to_write_on():
    reading = read(
        "[title £9]. [label To]: [+value ___] [label From]: ___ [label until] [+date May]"
    )
    assert rows(block(reading, "fields").items, "label") == ["To", "From"]


def test_a_highlighted_name_is_not_listed_twice():
    marked = "[title T]. [item Small] [+price £1]. [item Big] [+price £2]. highlight [item Big]"
    items = block(read(marked, "price list"), "priced").items
    assert [(item.title, item.featured) for item in items] == [("Small", False), ("Big", True)]


def test_a_rota_is_headed_with_its_subject():
    reading = read("Volunteer [kind rota]: [date Mon] [+item Jo]", "shift roster")
    assert (reading.content.title, reading.left_out) == ("Volunteer rota", ())


def test_an_event_of_several_days_keeps_the_month_grid():
    marked = "[title May 2027]: [date 6 May] [+item Fair], [date 15-19 May] [+item Camp]"
    items = block(read(marked, "events calendar"), "calendar").items
    assert rows(items, "label", "text") == [("6", ""), ("15", "15-19 May")]


def test_a_benefit_is_no_line_to_write_on():
    marked = "[item A] [+price £1]: [+point news]. [item B] [+price £2]: [+point tea] and "
    plans = block(read(f"[title T]. {marked}[field name] on the door."), "plans")
    assert rows(plans.items[1].items, "text") == ["tea", "name on the door"]


def test_a_discount_that_the_tagger_cut_up_is_taken_off():
    marked = "[item a] [+price £60], [item b] [+price £40], [price less 10%] [item club] "
    reading = read(f"{marked}[note member] [note discount, plus VAT at 20%]", "invoice")
    assert rows(block(reading, "table").totals, "value") == ["£100", "−£10", "£18", "£108"]
