"""An invoice's table, its totals and the party that it is addressed to."""

import re
from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from anypage.core.content import Block, Item, Kind, plain
from anypage.core.numbers import number_in
from anypage.reading.context import Context
from anypage.reading.records import Record, phrase
from anypage.reading.sums import RUNNING, columns_of, total_kind
from anypage.reading.tables import header_at
from anypage.reading.values import PERCENT, has_money, values_in
from anypage.reading.words import fold, meanings, other_words, supplied, word_set

_LONGEST_ADDRESS = 3  # records after the name: a department, a person, the street


def is_total(record: Record) -> bool:
    """Whether a record is a total, tax, discount or deposit, with its amount or its rate."""
    kind = total_kind(phrase(record.but("price")), may_be_line=bool(record.of("item")))
    if not kind or record.of("date", "contact", "place", "field") or record.points:
        return False
    if record.role in ("text", "note", "offer"):
        return False
    rate = PERCENT.search(record.words())
    # A value that is no rate makes it "VAT no. 123", or a quantity of some item.
    return not any(not PERCENT.search(p.text) for p in record.of("value")) and bool(
        rate or len(record.of("price")) == 1 or (kind in RUNNING and len(record.pieces) == 1)
    )


def with_table(
    records: list[Record], context: Context
) -> tuple[list[Record], list[Block], list[Record]]:
    """The records before an invoice's table, the table, and the records after it.

    Every line goes in the one table, under whatever heading it was typed, so that totals are whole.
    """
    sums = [record for record in records if is_total(record)]
    records = [record for record in records if not is_total(record)]
    at = [
        n for n, record in enumerate(records) if record.of("item") and record.of("price", "value")
    ]
    if not at:
        return [*records, *sums], [], []
    first, last = at[0], at[-1]
    start = first
    while start and not records[start - 1].but("label"):
        start -= 1
    if found := header_at(records, start):
        return records[:start], [_with_totals(found[0], sums, context)], records[found[1] :]
    while last + 1 < len(records) and _is_charge(records[last + 1]):
        last += 1
    while first and _is_charge(records[first - 1]):
        first -= 1
    inside = records[first : last + 1]
    lines = [r for r in inside if r.of("item", "heading") or _is_charge(r)]
    others = [r for r in inside if not (r.of("item", "heading") or _is_charge(r))]
    table = _table(lines, sums, context)
    if first and records[first - 1].role == "heading":
        first -= 1
        has_others = any(line.role == "heading" for line in lines)
        table = (
            _table([records[first], *lines], sums, context)
            if has_others
            else replace(table, heading=records[first].words())
        )
    return records[:first], [table], [*others, *records[last + 1 :]]


def _is_charge(record: Record) -> bool:
    return record.role == "label" and bool(record.of("price")) and not record.of("date", "contact")


def _table(run: list[Record], sums: Sequence[Record], context: Context) -> Block:
    """Lines of work with their amounts. What follows from them is left for `with_sums` to fill."""
    totals = _totals(sums, context)
    rows = _rows(run, totals, context)
    columns: list[Kind] = ["", "quantity", "price", "amount"]
    used = [0, *(n for n in (1, 2, 3) if any(row[n] for row in rows))]
    is_priced = all(number_in(row[2] + row[3]) is not None for row in rows if row[1] or row[2])
    if 2 in used and 3 not in used and is_priced:
        used.append(3)
    if 3 in used and is_priced:
        totals = _completed(totals, context, len(rows))
    header = tuple(supplied(columns[n] or "description", context.lang) for n in used)
    return Block(
        "table",
        header=header if all(header) else (),
        columns=tuple(columns[n] for n in used),
        items=tuple(Item(cells=tuple(row[n] for n in used)) for row in rows),
        totals=tuple(totals),
    )


def _cells(record: Record) -> list[str]:
    """Description, quantity, price and amount."""
    prices = record.of("price")[-2:]
    named = record.of("value", "label") if record.of("item") else record.of("value")
    # A quantity starts with its number; "ML-01" is a code.
    counts = [piece for piece in named if re.match(r"[x×]? ?\d", piece.text)][:1]
    rest = [piece for piece in record.pieces if piece not in prices and piece not in counts]
    name = "\n".join(filter(None, [phrase(rest), *(point.words() for point in record.points)]))
    price, amount = [*(piece.text for piece in prices), "", ""][:2]
    count = re.sub(r"^[x×] ?| ?[x×]$", "", phrase(counts))
    inside = re.match(r"(\d+(?:[.,]\d+)?) (?:[x×] )?(?=\D)", name)
    if not count and inside and _is_for_each(record):  # "30 chairs at £42"
        count, name = inside[1], name[inside.end() :]
    return [name, count, price, amount]


def _with_totals(table: Block, sums: Sequence[Record], context: Context) -> Block:
    """A table that has its own header, with the totals that follow it."""
    totals = _totals(sums, context)
    columns = columns_of(table)
    if "amount" in columns:
        totals = _completed(totals, context, len(table.items))
    return replace(table, columns=columns, totals=tuple(totals))


def _rows(run: list[Record], totals: list[Item], context: Context) -> list[list[str]]:
    """Each line's cells. "3 lessons £90" may mean £90 for each or for all: a typed total settles
    it, and failing that a sign such as "at" or "each".
    """
    for_each = [_cells(record) for record in run]
    for_all = [[a, count, price * bool(both), both or price] for a, count, price, both in for_each]
    if not any(count for _, count, _, _ in for_each):
        return for_all
    for rows in (for_each, for_all):
        if _adds_up(rows, totals):
            return rows
    if any(map(_is_for_each, run)):
        return for_each
    if any(price and number_in(count) not in (None, 1) for _, count, price, _ in for_each):
        context.notes.append(
            'Each price is taken as its whole line\'s; write "at" if it is for one.'
        )
    return for_all


def _adds_up(rows: list[list[str]], totals: list[Item]) -> bool:
    """Whether these lines lead to the first sum that was typed."""
    running = Decimal()
    for _, count, price, amount in rows:
        running += number_in(amount) or (number_in(count) or 1) * (number_in(price) or 0)
    for total in totals:
        value = number_in(plain(total.value)) or Decimal()
        if total.kind in RUNNING and value:
            return value == running
        running += value if total.kind == "tax" else -abs(value)
    return False


def _is_for_each(record: Record) -> bool:
    for price in record.of("price"):
        before, after = fold(price.gap).split()[-1:], set(fold(price.text).split())
        if word_set("at").intersection(before) or after & (word_set("each") | word_set("per")):
            return True
        if re.search(r"[/@]|\d an? \w", price.text):
            return True
    return False


def _totals(sums: Sequence[Record], context: Context) -> list[Item]:
    """Those typed as lines, with those asked for in words before the first that adds up."""
    typed = [_total(record) for record in sums]
    asked = [each for each in context.totals if each.kind not in {total.kind for total in typed}]
    at = next(
        (n for n, total in enumerate(typed) if total.kind in ("total", "balance")), len(typed)
    )
    return [*typed[:at], *asked, *typed[at:]]


def _total(record: Record) -> Item:
    amounts = [piece for piece in record.of("price") if not PERCENT.search(piece.text)]
    label = phrase([piece for piece in record.pieces if piece not in amounts])
    return Item(label=label, value=phrase(amounts), kind=total_kind(label))


def is_adjustment(words: str) -> bool:
    """Whether words name a tax, discount or deposit and its rate or amount, and say no more."""
    has_number = PERCENT.search(words) or has_money(words)
    is_named = set(meanings("totals", words)) & {"tax", "discount", "deposit"}
    rest = other_words("totals", _without_money(words)[0])
    return bool(has_number and is_named) and word_set("of_totals").issuperset(rest)


def _without_money(words: str) -> tuple[str, str]:
    """The words around an amount, and the amount."""
    start, end = next(((a, b) for kind, a, b in values_in(words) if kind == "price"), (0, 0))
    return f"{words[:start]} {words[end:]}".strip(" :"), words[start:end]


def asked_totals(wishes: Sequence[str]) -> list[Item]:
    """The taxes, discounts and deposits that are named in wishes such as "add 20% VAT"."""
    found = []
    for wish in wishes:
        label, amount = _without_money(wish)
        if amount and total_kind(label) not in ("", *RUNNING):
            found.append(Item(label=" ".join(label.split()), value=amount, kind=total_kind(label)))
        elif "included" in meanings("totals", wish) and PERCENT.search(wish):
            found.append(Item(label=wish, kind="tax"))
        elif not amount:
            labels = (_named(wish, rate) for rate in PERCENT.finditer(wish))
            found += [Item(label=label, kind=total_kind(label)) for label in labels if label]
    return found


def _named(wish: str, rate: re.Match[str]) -> str:
    """A rate with the word beside it that says what it is the rate of."""
    after = re.match(r" ?(?:\w{1,2} )?[^\W\d]+", wish[rate.end() :])
    lead = wish[: rate.start()]
    before = (re.search(rf"[^\W\d]{{1,30}} ?{link}$", lead) for link in ("", r"(?:\w{1,3} |@ ?)"))
    labels = [rate[0] + after[0] if after else "", *(m[0] + rate[0] for m in before if m)]
    return next((label for label in labels if total_kind(label) not in ("", *RUNNING)), "")


def _completed(totals: list[Item], context: Context, lines: int) -> list[Item]:
    """The typed totals, with the subtotal, total and balance that they lead to."""

    def added(kind: Kind) -> list[Item]:
        label = supplied(kind, context.lang) or ("=" if kind == "total" else "")
        return [Item(label=label, kind=kind)] if label else []

    if any(total.value for total in totals if total.kind in ("total", "balance")):
        return totals  # the user has done the sum

    def of(*kinds: Kind) -> list[Item]:
        return [total for total in totals if total.kind in kinds]

    changes = [*of("discount"), *of("tax")]
    adds = any("included" not in meanings("totals", plain(each.label)) for each in changes)
    opening = of("subtotal") or (added("subtotal") if adds and lines > 1 else [])
    total = of("total") or (added("total") if lines > 1 or changes or of("deposit") else [])
    closing = of("balance") or (added("balance") if of("deposit") else [])
    return [*opening, *changes, *total, *of("deposit"), *closing]


def parties(records: list[Record]) -> tuple[list[Block], list[Record]]:
    """A card for each of up to two labelled names with their addresses, and the other records.

    The second name must follow the first directly or have an address: "Terms: cash" is no party.
    """
    cards: list[Item] = []
    taken: set[int] = set()
    for start, record in enumerate(records):
        if len(cards) == 2 or record.of("item"):
            break
        if start in taken or not _is_name(record):
            continue
        end = _end_of_address(records, start)
        if cards and start - 1 not in taken and end == start + 1 and not record.of("place"):
            continue
        name, *rest = record.but("label")
        lines = [*(p.text for p in rest), *(other.words() for other in records[start + 1 : end])]
        cards.append(Item(label=record.words("label"), title=name.text, text="\n".join(lines)))
        taken.update(range(start, end))
    others = [record for n, record in enumerate(records) if n not in taken]
    return [Block("cards", items=tuple(cards))] if cards else [], others


def _end_of_address(records: list[Record], start: int) -> int:
    """Where the address of the name at `start` ends. "Attn: Sam" may stand before its street."""
    end = start + 1
    for n in range(start + 1, min(start + 1 + _LONGEST_ADDRESS, len(records))):
        record = records[n]
        is_inside = _is_name(record) and fold(record.words("label")).strip(".") in word_set(
            "care_of"
        )
        if record.but("place") and not is_inside:
            break
        end = n + 1
    return end


def _is_name(record: Record) -> bool:
    values = record.of("value")
    is_labelled = record.role == "label" and not record.but("label", "value", "place", "contact")
    return is_labelled and bool(values) and not re.search(r"\d", values[0].text)
