"""Works out a table's amounts and totals, and checks those that were typed."""

import re
from collections.abc import Sequence
from decimal import Decimal
from math import prod

from babel.numbers import get_decimal_symbol, get_group_symbol
from msgspec.structs import replace

from anypage.core.content import Block, Content, Item, Kind, Text, plain
from anypage.core.fault import Fault
from anypage.core.numbers import Written, number_in, rounded, written_in
from anypage.core.runs import unbolded
from anypage.dialect.placeholders import FIELD
from anypage.reading.values import PERCENT, has_money
from anypage.reading.words import locale_of, meaning, meanings, other_words, word_set

#: The kinds of total, so ordered that a label with the words of two ("total VAT") is the first.
TOTALS: tuple[Kind, ...] = ("subtotal", "balance", "discount", "deposit", "tax", "total")
#: Totals that add up what is above them. The others change the sum.
RUNNING: tuple[Kind, ...] = ("subtotal", "total", "balance")
_COLUMNS: tuple[Kind, ...] = ("quantity", "price", "amount")
#: South Africa's money, which only an invoice tells from a room's number.
RAND = re.compile(r"\bR ?\d+(?:[ ,]\d{3}(?!\d))*(?:[.,]\d\d)?\b")
_TO_WORK_OUT = ("", "=", "?")  # what stands in a cell whose amount is asked for
_NO_CENTS = re.compile(r"[¥￥円₩원₫]|JPY|KRW|IDR|CLP|COP|HUF|Rp|Ft")
_LONGEST_LABEL = 6  # words; a longer row that mentions a tax or a deposit is a line of work


def with_sums(content: Content) -> tuple[Content, tuple[Fault, ...]]:
    """The content with every derived amount worked out afresh, and a fault for each typed amount
    that disagrees with its parts. Typed amounts are never changed.
    """
    faults: list[Fault] = []
    blocks = tuple(
        _Ledger(with_total_rows(block), content.lang, faults).summed()
        if block.role == "table"
        else block
        for block in content.blocks
    )
    return replace(content, blocks=blocks), tuple(faults)


def total_kind(label: str, *, may_be_line: bool = False) -> Kind:
    """Which total a label such as "VAT 20%" or "Total TTC" names, if any.

    Where it `may_be_line` of the table, it must say nothing else: "Tax return" is a piece of work.
    """
    found = meanings("totals", label)
    if not found or len(label.split()) > _LONGEST_LABEL:
        return ""
    says_more = not word_set("of_totals").issuperset(other_words("totals", label))
    if may_be_line and says_more and "discount" not in found and not PERCENT.search(label):
        return ""
    if "total" in found and ("included" in found or "excluded" in found):
        return "total" if "included" in found else "subtotal"
    return next((kind for kind in TOTALS if kind in found), "")


def columns_of(table: Block) -> tuple[Kind, ...]:
    """What a table's columns hold, going by its header; nothing if none holds amounts."""
    header = table.header or ("",) * max((len(row.cells) for row in table.items), default=0)
    named = [meaning("columns", plain(cell)) for cell in header]
    columns: list[Kind] = [""] * len(named)
    for kind in _COLUMNS:
        if kind in named[1:] or (kind == "quantity" and kind in named):
            columns[len(named) - 1 - named[::-1].index(kind)] = kind
    if "amount" not in columns:
        last = [plain(row.cells[-1]) for row in table.items if row.cells]
        is_money = columns[-1] == "price" or (not columns[-1] and any(map(has_money, last)))
        # Beside quantities, a lone price may be for one or for all.
        if (
            len(named) < 2
            or not is_money
            or ("quantity" in columns and "price" not in columns[:-1])
        ):
            return ()
        columns[-1] = "amount"
    return tuple(columns)


def with_total_rows(block: Block) -> Block:
    """A table of amounts with its columns named and its last rows made totals. Others stay."""
    columns = () if "amount" in block.columns else columns_of(block)
    if not columns:
        return block
    at = columns.index("amount")
    rows, totals = list(block.items), list[Item]()
    while len(rows) > 1 and (total := _as_total(rows[-1], at)):
        totals.insert(0, total)
        rows.pop()
    while totals and totals[0].kind in ("amount", "deposit"):
        rows.append(block.items[len(rows)])  # only a sum, a discount or a tax can open the totals
        del totals[0]
    totals += block.totals
    if not block.totals and not any(total.kind in RUNNING for total in totals):
        rows, totals = list(block.items), []  # "Student discount" may end a price list
    if not totals and not {"quantity", "price"} <= set(columns):
        return block
    return replace(block, columns=columns, items=tuple(rows), totals=tuple(totals))


def _as_total(row: Item, at: int) -> Item | None:
    """A row that has only a label and an amount, as a total."""
    labels = [cell for n, cell in enumerate(row.cells) if cell and n != at]
    if len(labels) != 1 or row.image:
        return None
    value = row.cells[at] if at < len(row.cells) else ""
    is_set_apart = not row.cells[0] or unbolded(labels[0]) != labels[0]
    looks_like_line = bool(value) and not is_set_apart
    kind = total_kind(plain(labels[0]), may_be_line=looks_like_line) or "amount"
    return Item(id=row.id, label=unbolded(labels[0]), value=unbolded(value), kind=kind)


class _Ledger:
    """The arithmetic of one table."""

    def __init__(self, block: Block, lang: str, faults: list[Fault]) -> None:
        self.block, self.faults = block, faults
        self.at: dict[Kind, int] = {kind: n for n, kind in enumerate(block.columns) if kind}
        typed = [self._cell(row, "price") for row in block.items]
        typed += [self._cell(row, "amount") for row in block.items if not row.derived]
        typed += [plain(total.value) for total in block.totals if not total.derived]
        self.point, self.manner = _manner([t for t in typed if not PERCENT.search(t)], lang)
        self.places = 0 if _NO_CENTS.search("".join(typed)) else 2

    def summed(self) -> Block:
        """The table with its sums. One that cannot be known is left empty."""
        if "amount" not in self.at:
            return self.block
        lines = [self._line(row) for row in self.block.items]
        amounts = [amount for amount, _ in lines if amount is not None]
        known = len(amounts) == len(lines)
        totals = self._totals(sum(amounts, Decimal()) if known else None, self._taxed(amounts))
        results = [value for value, derived in (*lines, *totals) if derived and value is not None]
        if any(value != rounded(value, self.manner.places) for value in results):
            self.manner = replace(self.manner, places=self.places)
        rows = (
            self._with_amount(row, amount) if derived else row
            for row, (amount, derived) in zip(self.block.items, lines, strict=True)
        )
        sums = (
            replace(total, value=self._write(value, total.value), derived=True)
            if derived
            else total
            for total, (value, derived) in zip(self.block.totals, totals, strict=True)
        )
        return replace(self.block, items=tuple(rows), totals=tuple(sums))

    def _cell(self, row: Item, kind: Kind) -> str:
        at = self.at.get(kind, len(row.cells))
        return plain(row.cells[at]).strip() if at < len(row.cells) else ""

    def _read(self, text: str) -> Decimal | None:
        """The one amount in `text`. A word, such as "free" or "included", adds nothing."""
        if FIELD.search(text) or PERCENT.search(text) or text.startswith("["):
            return None
        written = written_in(text, self.point)
        if written is None:
            return Decimal() if meaning("totals", text) in ("free", "included") else None
        if re.search(r"\d", written.after):
            return None
        if written.after == "p":
            return written.value / 100
        is_credit = "(" in written.before and ")" in written.after
        return -written.value if is_credit else written.value

    def _line(self, row: Item) -> tuple[Decimal | None, bool]:
        """A row's amount, and whether that is derived."""
        typed, price = self._cell(row, "amount"), self._cell(row, "price")
        quantity = self._cell(row, "quantity")
        number = re.sub(r"(?<=\d) ?[^\W\d]+[²³23]?$", "", quantity)  # "6m" is no million
        factors = [self._read(part or "1") for part in re.split(r"(?<=\d) ?[x×] ?(?=\d)", number)]
        count = None if None in factors else prod(n for n in factors if n is not None)
        each = self._read(re.sub(r"/ ?m[23]$", "", price))
        product = None if count is None or each is None else rounded(count * each, self.places)
        if row.derived or (price and typed in _TO_WORK_OUT):
            return product, True
        if not typed:
            return (None if quantity else Decimal()), False  # a row of words alone
        # Another column, such as a discount or a tax rate, may have gone into the amount.
        others = [plain(cell) for n, cell in enumerate(row.cells) if n not in self.at.values()]
        if quantity and not any(PERCENT.fullmatch(cell) or has_money(cell) for cell in others):
            name = next(filter(None, others), "A line")
            # "12 rooms", for "2 nights"
            many = re.match(r"\d+(?= )", name)
            for_all = product * int(many[0]) if many and product else None
            self._check(name, typed, [product, for_all], f"{quantity} × {price} is")
        return self._read(typed), False

    def _taxed(self, amounts: list[Decimal]) -> Decimal:
        """The share of the lines that bears tax: all but those that say "no VAT" or the like."""
        words = (meanings("totals", " ".join(map(plain, row.cells))) for row in self.block.items)
        taxed = sum(n for n, said in zip(amounts, words, strict=False) if "untaxed" not in said)
        return taxed / sum(amounts, Decimal()) if taxed and sum(amounts) else Decimal(1)

    def _totals(self, lines: Decimal | None, taxed: Decimal) -> list[tuple[Decimal | None, bool]]:
        """Each total's value, and whether that is derived."""
        found: list[tuple[Decimal | None, bool]] = []
        net, tax, paid = lines or Decimal(), Decimal(), Decimal()
        known = lines is not None
        taxes = sum((t.kind or total_kind(plain(t.label))) == "tax" for t in self.block.totals)
        for total in self.block.totals:
            label, typed = plain(total.label), plain(total.value).strip()
            kind = total.kind or total_kind(label)
            base = net * taxed if kind == "tax" else net
            expected = _expected(kind, label, base, tax, paid) if known else []
            expected = [rounded(value, self.places) for value in expected]
            derived = total.derived or typed in _TO_WORK_OUT
            if derived:
                value = expected[0] if expected else None
            else:
                value = self._read(typed)
                if kind != "tax" or taxes == 1:  # each of several rates has lines of its own
                    self._check(label, typed, expected, "the lines above make it", signed=False)
            found.append((value, derived and (total.derived or value is not None)))
            if kind in RUNNING:
                continue
            if value is None:
                known = False
            elif kind == "tax":
                tax += 0 if "included" in meanings("totals", label) else value
            elif kind == "deposit":
                paid += abs(value)
            else:
                net += -abs(value) if kind == "discount" else value
        return found

    def _check(
        self,
        name: str,
        typed: str,
        expected: Sequence[Decimal | None],
        reason: str,
        signed: bool = True,
    ) -> None:
        value, right = self._read(typed), [each for each in expected if each is not None]
        if value is None or not right or number_in(typed) is None:
            return
        if any(value == each or (not signed and abs(value) == abs(each)) for each in right):
            return
        has_cents = right[0] != rounded(right[0], self.manner.places)
        shown = replace(self.manner, places=self.places) if has_cents else self.manner
        message = (
            f'"{name}" is given as {typed}, but {reason} {shown.write(right[0])}; '
            "correct it, or leave it out to have it worked out."
        )
        miss = float(abs(value - right[0]))
        self.faults.append(Fault("wrong-sum", message, element="table", amount=miss, unit=""))

    def _write(self, value: Decimal | None, before: Text) -> Text:
        """`value` as text, keeping any emphasis that its cell had."""
        words = "" if value is None else self.manner.write(value)
        if words and not isinstance(before, str) and len(before) == 1:
            return (replace(before[0], text=words),)
        return words

    def _with_amount(self, row: Item, amount: Decimal | None) -> Item:
        at = self.at["amount"]
        cells = [*row.cells, *[""] * (at + 1 - len(row.cells))]
        cells[at] = self._write(amount, cells[at])
        return replace(row, cells=tuple(cells), derived=True)


def _expected(kind: Kind, label: str, net: Decimal, tax: Decimal, paid: Decimal) -> list[Decimal]:
    """The values that a total may rightly have, the usual one first."""
    if kind == "subtotal":
        return [net]
    if kind == "total":  # the tax may be inside the prices, and a deposit already taken off
        return [net + tax, net + tax - paid, net]
    if kind == "balance":
        return [net + tax - paid, net - paid]
    percent = PERCENT.search(label)
    written = written_in(percent[0], "," if "," in percent[0] else ".") if percent else None
    if written is None:
        return []
    rate = abs(written.value) / 100
    if kind == "tax":
        added, inside = net * rate, net * rate / (1 + rate)
        return [inside] if "included" in meanings("totals", label) else [added, inside]
    if kind == "deposit":
        return [(net + tax) * rate, net * rate]
    return [-net * rate if kind == "discount" else net * rate]


def _is_money(text: str) -> bool:
    return has_money(text) or bool(RAND.match(text))


def _manner(typed: list[str], lang: str) -> tuple[str, Written]:
    """The decimal mark where it is beyond doubt, and the way to write these amounts' sums."""
    amounts = [written for text in typed if (written := written_in(text))]
    locale = locale_of(lang)
    shown = next((each.point for each in amounts if each.point), "")
    group = next((each.group for each in amounts if each.group and each.group != shown), "")
    usual = get_decimal_symbol(locale)
    point = shown or {".": ",", ",": "."}.get(group, usual)
    if not group:
        group = get_group_symbol(locale) if point == usual else "," if point == "." else "."
    priced = [written for text in typed if _is_money(text) and (written := written_in(text))]
    # "50p" cannot be the unit of a sum, and "from £5" or "£40/hr" has more than a unit.
    before = (re.search(r"[^\s\d(]{1,4}\s?$", each.before) for each in priced)
    after = (re.match(r"\s?(?!p\b)[^\s\d/,)]{1,5}", each.after) for each in priced)
    sign = next((m[0] for m in before if m and _is_money(m[0] + "1")), "")
    unit = "" if sign else next((m[0] for m in after if m and has_money("1" + m[0])), "")
    manner = Written(
        Decimal(),
        sign,
        unit,
        places=min(max((each.places for each in amounts), default=0), 2),
        point=point,
        group=group,
        lakhs=any(each.lakhs for each in amounts),
        zero=amounts[0].zero if amounts else "0",
    )
    return shown, manner
