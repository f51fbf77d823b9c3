import pytest

from anypage.core.addresses import identified, with_texts
from anypage.core.content import Block, Content, Item, Run
from anypage.reading.briefs import read_brief
from anypage.reading.markdown import read_markdown, write_markdown
from anypage.reading.sums import with_sums
from tests.support.labelled import block, read, rows

INVOICE = """[kind Invoice] [value INV-014] from [brand Willow Farm], [place 12 Orchard Lane], \
[label VAT no.] [+value GB 123 4567 89]
[label To]: [+value Greenleaf Ltd], [label Attn] [+value Sarah Moss], [place 4 Mill Road]
[value 2] x [+item barn hire] @ [+price £450]
[value 40] x [+item lunch box] @ [+price £12.50]
[value 1] x [+item PA system] @ [+price £75]
[feature Add 20% VAT and the total]"""


def summed(header, *lines, lang="en"):
    """A table as Markdown gives it, with its sums."""
    table = Block("table", header=header, items=tuple(Item(cells=line) for line in lines))
    content, faults = with_sums(identified(Content(lang=lang, blocks=(table,))))
    assert with_sums(content) == (content, faults)
    return content.blocks[0], faults


def test_an_invoice_gets_its_amounts_tax_and_total():
    reading = read(INVOICE, "invoice")
    table = block(reading, "table")
    assert [row.cells[3] for row in table.items] == ["£900.00", "£500.00", "£75.00"]
    assert rows(table.totals, "label", "value") == [
        ("Subtotal", "£1,475.00"), ("20% VAT", "£295.00"), ("Total", "£1,770.00"),
    ]  # fmt: skip
    assert rows(block(reading, "cards").items, "title", "text") == [
        ("Greenleaf Ltd", "Attn Sarah Moss\n4 Mill Road")
    ]
    assert rows(block(reading, "contacts").items, "value") == ["12 Orchard Lane"]
    assert not reading.faults and not reading.notes


def test_sums_follow_an_edit():
    content = read(INVOICE, "invoice").content
    first = next(each for each in content.blocks if each.role == "table").items[0]
    edited, faults = with_sums(with_texts(content, {f"{first.id}.cells.1": "3"}))
    assert next(b for b in edited.blocks if b.totals).totals[-1].value == "£2,310.00"
    assert not faults


def test_discount_tax_and_deposit_apply_in_order_and_in_the_typed_format():
    marked = (
        "[item Malerarbeiten] [+price 1.200,00 €], [item Farbe] [+price 99,95 €], "
        "[label Anzahlung] [+price 500 €], [label MwSt] [+value 19 %], [label Rabatt] [+value 10 %]"
    )
    assert rows(block(read(marked, "invoice", "de"), "table").totals, "kind", "value") == [
        ("subtotal", "1.299,95 €"), ("discount", "−130,00 €"), ("tax", "222,29 €"),
        ("total", "1.392,24 €"), ("deposit", "500 €"), ("balance", "892,24 €"),
    ]  # fmt: skip


def test_yen_have_no_cents():
    marked = "[item 本] [+value 3] x [+price 333円] [feature 消費税10%を足して]"
    assert block(read(marked, "invoice", "ja"), "table").totals[-1].value == "1,099円"


def test_a_typed_total_that_disagrees_is_kept_and_reported():
    reading = read(
        "[item a] [+price £5] [item b] [+price £6] [label total] [+price £12]", "invoice"
    )
    assert block(reading, "table").totals[0].value == "£12"
    [fault] = reading.faults
    assert fault.severity == "error" and "£11" in fault.message


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("[value 3] [+item lessons] at [+price £30]", "£100"),
        ("[value 3] [+item lessons] [+price £30] each", "£100"),
        ("[value 3] [+item lessons] [+price £30]", "£40"),
        ("[value 3] [+item lessons] for [+price £30]", "£40"),
    ],
)
def test_a_price_is_multiplied_only_if_it_is_for_one(line, total):
    reading = read(f"{line}, [item book] [+price £10]", "invoice")
    assert block(reading, "table").totals[-1].value == total


def test_a_markdown_table_has_its_columns_and_totals_inferred():
    table, faults = summed(
        ("Item", "Qty", "Rate", "Amount"),
        ("Design", "2.5", "$80", ""),
        ("Hosting", "12", "$9", "$108"),
        ("Subtotal", "", "", ""),
        ("Shipping", "", "", "$5"),
        ("", "", "Tax 8.875%", "="),
        ((Run("Total", bold=True),), "", "", ""),
    )
    assert table.columns == ("", "quantity", "price", "amount")
    assert [row.derived for row in table.items] == [True, False]
    assert rows(table.totals, "value") == ["$308.00", "$5", "$27.78", "$340.78"]
    assert not faults


def test_a_wrong_line_is_one_fault():
    header = ("Item", "Qty", "Price", "Total")
    _, faults = summed(header, ("Chairs", "4", "£25", "£90"), ("Total", "", "", "£90"))
    assert len(faults) == 1 and "£100" in faults[0].message


def test_tax_inside_the_prices_is_not_added():
    table, _ = summed(("Item", "Amount"), ("a", "£120"), ("incl. VAT 20%", ""), ("Total", ""))
    assert rows(table.totals, "value") == ["£20", "£120"]


@pytest.mark.parametrize("unknown", ["TBC", "{{Fee}}", "£5–£9"])
def test_an_unknown_amount_gives_no_total_and_no_fault(unknown):
    lines = ("a", "£5"), ("b", unknown), ("Subtotal", "£99"), ("Total", "")
    table, faults = summed(("Item", "Amount"), *lines)
    assert table.totals[-1].value == "" and not faults


@pytest.mark.parametrize(
    ("header", "lines"),
    [
        (("Team", "Played", "Points"), [("Reds", "3", "7"), ("Total", "", "9")]),
        (("Service", "Price"), [("Cut", "£20"), ("Tax return", "£90")]),
        (("Service", "Price"), [("Cut", "£20"), ("Total makeover", "£90")]),
        (("Service", "Price"), [("Cut", "£20"), ("Colour", "")]),
    ],
)
def test_other_tables_are_left_alone(header, lines):
    table, faults = summed(header, *lines)
    assert [row.cells for row in table.items] == lines and not table.totals and not faults


def test_markdown_is_summed_and_its_sums_still_follow_edits_once_written_out():
    typed = "| Item | Qty | Price | Amount |\n|-|-|-|-|\n| Frames | 3 | $12.50 | |\n| Total | | | |"
    content, _ = with_sums(read_markdown(typed).content)
    assert content.blocks[0].totals[0].value == "$37.50"
    edited = write_markdown(content).replace("| 3 ", "| 4 ")
    content, faults = with_sums(read_markdown(edited).content)
    assert content.blocks[0].totals[0].value == "$50.00" and not faults


QUOTE = """Quote please, ref Q7, for Ann Reid at Harbour Chess Club.
Hall 6 hrs at £30 = £180
Lunch 40 at £5 = £200
"""


@pytest.mark.parametrize(
    ("told", "amounts"),
    [
        ("comes to £380 plus VAT at 20% £76, total £456", ["£380", "£76", "£456"]),
        ("£380 before VAT, VAT is £76, £456 altogether", ["£380", "£76", "£456"]),
        ("£380 + VAT (£76) = £456", ["£380", "£76", "£456"]),
        ("All in £380, less deposit £80, leaves £300", ["£380", "£80", "£300"]),
        ("so £380 plus VAT", ["£380 plus VAT"]),
        ("so £380 plus VAT at 20%", ["£380", "£76", "£456"]),
    ],
)
def test_sums_told_in_a_sentence_are_totals(told, amounts):
    reading = read_brief(QUOTE + told)
    table = next(each for each in reading.content.blocks if each.role == "table")
    assert [row.cells[-1] for row in table.items] == ["£180", "£200"]
    assert [total.value for total in table.totals] == amounts
    assert not reading.faults


def test_the_customers_firm_is_not_the_sender():
    content = read_brief(QUOTE).content
    assert not content.brand
    assert content.blocks[0].items[0].title == "Ann Reid at Harbour Chess Club"


def test_a_sentence_about_paying_stays_whole_without_its_aside():
    terms = "Due 20 May 2027 to 00-0000-0123456-00, quote number as reference."
    content = read_brief(f"{QUOTE}{terms}\nPay within 7 days (she's always late)").content
    texts = [item.text for each in content.blocks for item in each.items]
    assert terms in texts
    assert "Pay within 7 days" in texts


def test_a_private_remark_in_brackets_prints_no_amount():
    content = read_brief(f"{QUOTE}Valid 30 days. (I can go down to £350 if they haggle)").content
    assert "£350" not in str(content)
