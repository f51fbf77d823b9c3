import pytest

from anypage.core.addresses import strings_of
from anypage.core.content import plain
from anypage.pipeline.sources import category_for, understand
from anypage.reading.markdown import is_markdown, read_markdown

LETTER = (
    "Mill Trust\n4 Mill Lane\n\n4 May 2027\n\nThe Clerk\nTown Hall\n\n{}\n\n{}\n\n"
    "Note: the rent is now £16.\n\nYours,\n\nAna Ruiz\nChair\n\nP.S. Bring boots."
)
PROSE = "The lower field stood under water until April. " * 8


def read(text, **options):
    return read_markdown(text, **options).content


def test_a_letter_in_a_markdown_file_keeps_its_order_and_signature():
    source = LETTER.format("Dear Sam,", "**Rent**")
    content = understand(("letter.md", source.encode())).reading.content
    assert (content.category, content.brand) == ("business letter", "Mill Trust")
    assert " ".join(strings_of(content)).split() == source.replace("*", "").split()
    (signed,) = content.blocks[-2].items
    assert (content.blocks[-2].role, signed.title, signed.text) == (
        "signatures",
        "Ana Ruiz",
        "Chair",
    )
    assert read(LETTER.format("**Rent**", "Dear Sam,")).title == "Rent"
    german = LETTER.format("Liebe Sam,", "Danke.").replace("4 May", "4. Mai")
    assert read(german).blocks[1].items[0].value == "4. Mai 2027"
    assert not read("Bring:\n\nA hat and some lunch.\n\nMill Lane\nLeeds").category


def test_a_markdown_file_is_a_brief_only_if_it_asks_for_a_page():
    assert is_markdown("Open day\n\nCome and **see**.", is_named_so=True)
    for brief in ("Jazz on Friday\n$10", "Make a poster for our sale\n\nhats $5"):
        assert not is_markdown(brief, is_named_so=True)


def test_a_bold_line_with_years_is_the_next_job():
    source = "# Ana\n## Work\n### Cook, 2016-2020\n- Fed\n\n**Porter**, Inn (2014 - 2016)\n- Bore"
    jobs = read(source).blocks[0].items
    assert [(job.title, len(job.items)) for job in jobs] == [("Cook", 1), ("Porter, Inn", 1)]


def test_bold_lines_head_the_sections_of_a_text_without_headings():
    content = read(
        "**Ana**\n\n**Work**\n\n**Cook**, Inn (2016-2020)\n- Fed\n\n**Skills**\n\n- Pies"
    )
    assert (content.title, [b.heading for b in content.blocks]) == ("Ana", ["Work", "Skills"])


def test_a_line_without_an_amount_keeps_its_place_among_prices():
    content = read("# Farm\n## Entry\nAdult £4\nFamily (2+3) £10\nMembers free")
    assert [(item.title, item.value) for item in content.blocks[0].items] == [
        ("Adult", "£4"),
        ("Family (2+3)", "£10"),
        ("Members", "free"),
    ]


@pytest.mark.parametrize("mark", ["::: notes\nSmile\n:::", ". . ."])
def test_notes_and_pauses_mean_a_deck_unless_they_are_code(mark):
    assert read(f"# A\n## B\nc\n\n{mark}\n\n## D\ne").category == "presentation"
    assert not read(f"# A\n## B\n```\n{mark}\n```").category


def test_sections_of_no_known_kind_are_a_deck_when_saved_as_slides(tmp_path):
    path = tmp_path / "in.md"
    path.write_text("# Plan\n## One\n- a\n## Two\n- b")
    assert (category_for(path, ["a.PPTX"]), category_for(path, ["a.pdf"])) == ("presentation", "")
    path.write_text("# Dinner menu\n## One\n- Soup $4\n## Two\n- Pie $5")
    assert category_for(path, ["a.pptx"]) == ""


def test_a_simple_table_is_a_table_and_captions_are_captions():
    table, caption, picture = read(
        "# T\n## H\nName   Looks after   Days\n-----  ------------  ----\nAna    Top field     "
        "Mon\nJoe                  Tue\n\nTable: Staff\n\n![Shed](a.jpg)\n\nFigure 1: The shed"
    ).blocks
    assert table.header == ("Name", "Looks after", "Days")
    assert [row.cells for row in table.items] == [("Ana", "Top field", "Mon"), ("Joe", "", "Tue")]
    assert (caption.role, caption.items[0].text) == ("note", "Staff")
    assert plain(picture.items[0].text) == "Figure 1: The shed"


def test_what_is_not_typeset_gets_a_note():
    notes = read_markdown("---\ntoc: true\n---\n# Hi :seedling:\nAn angle $\\theta$").notes
    assert [note.split()[0] for note in notes] == [":seedling:", "$\\theta$", "No"]
    assert not read_markdown("# Hi\nAt 10:30:00, $5 or $6, `:code:`").notes


def test_a_word_in_the_title_must_agree_with_the_structure():
    assert read("# Soil survey\n\n" + f"{PROSE}\n\n" * 8).category == "report"
    assert read("# Soil survey\n\n" + f"{PROSE}\n\n" * 8 + "Name: _____").category != "report"


@pytest.mark.parametrize(
    ("source", "caption"),
    [
        ("# Mill\n\n![Figure 1: The *weir*](a.jpg)", "Figure 1: The weir"),
        ("# Mill\n\n![The weir](a.jpg){width=60%}", "The weir"),
        ("% Mill\n% Trust\n\n![The weir](a.jpg)", "The weir"),
        ("% Mill\n% Trust\n\n![The weir](a.jpg)\n\nFigure 1: In May", "Figure 1: In May"),
        ("% Mill\n% Trust\n\n![The weir](a.jpg) ![The race](b.jpg)", ""),
        ("# Mill\n\n![The weir](a.jpg)", ""),
    ],
)
def test_alt_text_is_printed_where_it_is_meant_as_a_caption(source, caption):
    (block,) = read(source).blocks
    assert block.items[0].text == caption


def test_pandocs_subtitle_and_abstract_are_printed():
    content = read("---\ntitle: Mill\nsubtitle: A year\nabstract: It *turns*.\n---\n## Weir\nDry.")
    assert strings_of(content) == ["Mill", "A year", "It turns.", "Weir", "Dry."]
    assert all(block.id for block in content.blocks)


@pytest.mark.parametrize("second", ["bottle", "half bottle"])
def test_several_priced_sizes_on_a_line_are_the_items_sizes(second):
    (block,) = read(f"# Menu\n## Wine\n- House red 175ml £6.50 / {second} £24").blocks
    (wine,) = block.items
    sizes = [(size.title, size.value) for size in wine.items]
    assert (wine.title, sizes) == ("House red", [("175ml", "£6.50"), (second, "£24")])


def test_a_resume_keeps_a_season_with_its_year_and_closes_with_its_last_line():
    source = "# Ana\n## Work\n### Usher\n*Summer 2011*\n## Languages\n- French: B2\n\nAsk for more"
    blocks = read(source, category="resume").blocks
    assert (blocks[0].items[0].value, blocks[0].items[0].text) == ("Summer 2011", "")
    assert blocks[-1].role == "note"


@pytest.mark.parametrize(
    ("lines", "role"),
    [
        ("- 62% under 35\n- 40% local", "figures"),
        ("- Under 25: 22%\n- 65+: 19%", "figures"),
        ("**£4,000** a year", "figures"),
        ("- Feb: agree terms\n- Sept: gala night", "timeline"),
        ("- Feb - agree terms\n- Sept - gala night", "timeline"),
        ("- 2019: founded\n- 2021: reopened", "timeline"),
        ("- Room: 12\n- Floor: 3", "facts"),
    ],
)
def test_a_slides_numbers_are_figures_and_its_months_a_timeline(lines, role):
    (block,) = read(f"# Mill\n\n---\n## Plan\n{lines}", category="presentation").blocks
    assert block.role == role
