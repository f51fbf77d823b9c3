"""An invoice's table: its lines, and the totals that follow from them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from msgspec.structs import replace

from anypage.core.content import Block, Item, Kind, plain
from anypage.core.numbers import number_in
from anypage.reading.context import Context
from anypage.reading.records import STOP, Record, phrase
from anypage.reading.sums import RUNNING, columns_of, total_kind
from anypage.reading.tables import header_at
from anypage.reading.values import PERCENT
from anypage.reading.words import fold, meaning, meanings, supplied, word_set

_COUNT = re.compile(r"(?<!\S)\d[\d.,]{0,5}(?!\S)")  # a number that stands as a word
_TIMES = re.compile(r"^[x×] ?(?=\d)|(?<=\d)[x×]$")
_OPTION = re.compile(r"(?:option|alternative|variante?|opción) \w\b", re.IGNORECASE)
_LEADING_COUNT = re.compile(r"\d{1,3} ")


def is_total(record: Record) -> bool:
    """Whether a record is a total, tax, discount or deposit, with its amount or its rate."""
    kind = total_kind(phrase(record.but("price")), may_be_line=bool(record.of("item")))
    if not kind and _is_surcharge(record):
        return True
    if not kind or record.of("date", "contact", "place", "field") or record.points:
        return False
    if record.role in ("text", "note", "offer"):
        return False
    rate = PERCENT.search(record.words())
    # A value that is no rate makes it "VAT no. 123", or a quantity of some item.
    return not any(not PERCENT.search(p.text) for p in record.of("value")) and bool(
        rate or len(record.of("price")) == 1 or (kind in RUNNING and len(record.pieces) == 1)
    )


def _is_surcharge(record: Record) -> bool:
    """Whether it is a share of all the lines: "service charge 10%"."""
    is_pair = record.role in ("item", "label") and len(record.pieces) == 2
    is_named = is_pair and re.search(r"(?i)service|gratuity|surcharge", record.pieces[0].text)
    return bool(is_named and PERCENT.fullmatch(record.pieces[1].text))


def with_table(
    records: list[Record], context: Context
) -> tuple[list[Record], list[Block], list[Record]]:
    """The records before an invoice's table, the table, and the records after it.

    Every line goes in the one table, under whatever heading it was typed, so that totals are whole.
    """
    sums = [record for record in records if is_total(record)]
    records = _with_lines_whole([record for record in records if not is_total(record)])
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
    before, after = records[:first], [*others, *records[last + 1 :]]
    heads = [
        record
        for last_one, record in pairwise([None, *after])
        if record
        and (_is_of_head(record) or (last_one and _is_of_head(last_one) and not record.but("date")))
    ]
    before, after = [*before, *heads], [record for record in after if record not in heads]
    before = _with_date_named(before, context)
    if any(not total.value for total in table.totals):
        outside = (record.words() for record in (*before, *after) if record.of("price"))
        context.notes.extend(f'"{words}" is not counted in the total.' for words in outside)
    return before, [table], after


def _with_date_named(records: list[Record], context: Context) -> list[Record]:
    """Among labelled facts, the page's own date gets a label too: the first, if it is bare."""
    dated = next((record for record in records if record.of("date")), None)
    word = supplied("date", context.lang)
    has_own = any(fold(record.words("label")).startswith(("dat", "issue")) for record in records)
    is_full = dated and len(dated.pieces) == 1 and re.search(r"20\d\d", dated.words())
    if not (dated and is_full and word) or has_own:
        return records
    date = dated.pieces[0]
    label = replace(date, role="label", text=word, start=date.start - 1, end=date.start - 1)
    return [Record((label, replace(date, gap=" "))) if r is dated else r for r in records]


def _is_of_head(record: Record) -> bool:
    """Whether it is the page's own number or date, which belongs above the table."""
    label = re.sub(r"^(?:inv|invoice|quote|receipt) ", "", fold(record.words("label")))
    return label.strip(" .:") in ("number", "no", "date", "dated") and len(record.pieces) == 2


def _with_lines_whole(records: list[Record]) -> list[Record]:
    """A quantity and price go with the words before them in their sentence."""
    whole: list[Record] = []
    for record in records:
        is_rest = record.of("price") and not record.but("value", "price")
        is_name = whole and not whole[-1].but("item", "heading", "text", "value")
        if is_rest and is_name and not STOP.search(record.gap):
            first, *others = whole[-1].pieces
            named = replace(first, role="item") if not whole[-1].of("item") else first
            whole[-1] = Record((named, *others, *record.pieces), whole[-1].points)
        else:
            whole.append(record)
    return whole


def _is_charge(record: Record) -> bool:
    """Whether it is a line although it has no item: "delivery £5", "4,200 words at 0.12"."""
    is_named = record.role in ("label", "value")
    return is_named and bool(record.of("price")) and not record.of("date", "contact")


def _table(run: list[Record], sums: Sequence[Record], context: Context) -> Block:
    """Lines of work with their amounts. What follows from them is left for `with_sums` to fill."""
    totals = _totals(sums, context)
    rows = _rows(run, totals, context)
    columns: list[Kind] = ["", "quantity", "price", "amount"]
    used = [0, *(n for n in (1, 2, 3) if any(row[n] for row in rows))]
    sums_of = (row[2] + row[3] for row in rows if row[1] or row[2])
    is_priced = all(number_in(s) is not None or meaning("totals", s) == "free" for s in sums_of)
    # "£5 each" for an unknown number cannot be added up.
    eaches = (fold(row[2] + row[3]).split() for row in rows if not row[1])
    is_priced = is_priced and all(word_set("each").isdisjoint(words) for words in eaches)
    if 2 in used and 3 not in used and is_priced:
        used.append(3)
    are_options = sum(bool(_OPTION.match(row[0])) for row in rows) > 1  # which have no sum
    rows = _with_options_whole(rows) if are_options else rows
    if 3 in used and is_priced and not are_options:
        totals = _completed(totals, context, len(rows))
    header = tuple(supplied(columns[n] or "description", context.lang) for n in used)
    return Block(
        "table",
        header=header if all(header) else (),
        columns=tuple(columns[n] for n in used),
        items=tuple(Item(cells=tuple(row[n] for n in used)) for row in rows),
        totals=tuple(totals),
    )


def _with_options_whole(rows: list[list[str]]) -> list[list[str]]:
    """Where each "Option A" stands over one line, it opens that line."""
    names, lines = rows[::2], rows[1::2]
    if len(names) != len(lines) or any(any(name[1:]) for name in names):
        return rows
    return [[f"{name[0]}: {line[0]}", *line[1:]] for name, line in zip(names, lines, strict=True)]


def _with_totals(table: Block, sums: Sequence[Record], context: Context) -> Block:
    """A table that has its own header, with the totals that follow it."""
    totals, columns = _totals(sums, context), columns_of(table)
    if "amount" in columns:
        totals = _completed(totals, context, len(table.items))
    return replace(table, columns=columns, totals=tuple(totals))


def _cells(record: Record, is_for_each: bool) -> list[str]:
    """Description, quantity, price and amount. A lone price that is not for each is the amount."""
    prices = record.of("price")[-2:]
    named = record.of("value", "label") if record.of("item") else record.of("value")
    # A quantity starts with its number; "ML-01" is a code.
    counts = [piece for piece in named if re.match(r"[x×]? ?\d", piece.text)]
    # Of several, it is the one before the sign: "Screen 1 hire 3 hrs @ £120".
    is_last = (
        is_for_each and prices and counts and counts[-1].end + len(prices[0].gap) == prices[0].start
    )
    counts = counts[-1:] if is_last else counts[:1]
    rest = [piece for piece in record.pieces if piece not in prices and piece not in counts]
    name, count = _unsigned(phrase(rest)), _TIMES.sub("", _unsigned(phrase(counts)))
    amounts = [_unsigned(piece.text) for piece in prices]
    number, _, others = name.partition(" ")
    if is_for_each and others and not count:  # "30 chairs at £42"
        count = number if re.fullmatch(r"\d[\d.,]*[x×]?", number) else meaning("counts", number)
        unit, _, thing = others.partition(" ")
        if count and thing and meaning("columns", unit) == "quantity":  # "3 hours labour"
            count, others = f"{count} {unit}", thing.removeprefix("of ")
        name, count = (_unsigned(others), count.rstrip("x×")) if count else (name, "")
    name = "\n".join(filter(None, [name, *(point.words() for point in record.points)]))
    if len(amounts) == 1 and not is_for_each:
        amounts.insert(0, "")
    return [name, count, *amounts, "", ""][:4]


def _unsigned(words: str) -> str:
    """A cell without the "x" or "at" that a span took in from between its neighbours."""
    parts = words.split(" ")
    if len(parts) > 1 and parts[0] in ("x", "×", "@", "à"):
        del parts[0]
    if len(parts) > 1 and parts[-1] in ("x", "×", "@", "à", "at"):
        del parts[-1]
    return " ".join(parts)


def _rows(run: list[Record], totals: list[Item], context: Context) -> list[list[str]]:
    """Each line's cells. "3 lessons £90" may mean £90 for each or for all: a typed total settles
    it, and failing that a sign such as "at" or "each".
    """
    signed = [_is_for_each(record) for record in run]
    choices = (signed, [True] * len(run), [False] * len(run))
    readings = [list(map(_cells, run, choice)) for choice in choices]
    rows = next((rows for rows in readings if _adds_up(rows, totals)), None)
    if rows is None:
        rows = readings[0]
        if any(not price and number_in(count) not in (None, 1) for _, count, price, _ in rows):
            context.notes.append(
                'A price is taken as its whole line\'s; write "at" if it is for one.'
            )
        context.notes.extend(
            f'"{name}" is counted as {count or 1}; if a number in it is '
            'the quantity, write that last, as in "hire, 3 x £120".'
            for (name, count, _, _), is_signed in zip(rows, signed, strict=True)
            if is_signed and (_LEADING_COUNT.match(name) if count else _COUNT.search(name))
        )
    if any(count for _, count, _, _ in rows):
        return rows
    return readings[2]


def _adds_up(rows: list[list[str]], totals: list[Item]) -> bool:
    """Whether these lines lead to the first sum that was typed."""
    running = Decimal()
    for _, count, price, amount in rows:
        running += number_in(amount) or (number_in(count) or 1) * (number_in(price) or 0)
    for total in totals:
        value = number_in(plain(total.value)) or Decimal()
        if total.kind in RUNNING and value:
            return value == running
        running += value if total.kind in ("tax", "amount") else -abs(value)
    return False


def _is_for_each(record: Record) -> bool:
    for before, price in pairwise(record.pieces):
        if price.role != "price":
            continue
        words = fold(price.text).split()
        leading = [*fold(before.text + price.gap).split()[-1:], *words[:-1][:1]]
        if word_set("at").intersection(leading) or re.search(r"[/@]|\d an? \w", price.text):
            return True
        if (word_set("each") | word_set("per")).intersection(words):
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
    return Item(label=label, value=phrase(amounts), kind=total_kind(label) or "amount")


def _completed(totals: list[Item], context: Context, lines: int) -> list[Item]:
    """The typed totals, with the subtotal, total and balance that they lead to."""

    def added(kind: Kind) -> list[Item]:
        label = supplied(kind, context.lang) or ("=" if kind == "total" else "")
        return [Item(label=label, kind=kind)] if label else []

    if any(total.value for total in totals if total.kind in ("total", "balance")):
        return totals  # the user has done the sum

    def of(*kinds: Kind) -> list[Item]:
        return [total for total in totals if total.kind in kinds]

    changes = [*of("discount"), *of("amount"), *of("tax")]
    adds = any("included" not in meanings("totals", plain(each.label)) for each in changes)
    opening = of("subtotal") or (added("subtotal") if adds and lines > 1 else [])
    total = of("total") or (added("total") if lines > 1 or changes or of("deposit") else [])
    closing = of("balance") or (added("balance") if of("deposit") else [])
    return [*opening, *changes, *total, *of("deposit"), *closing]
