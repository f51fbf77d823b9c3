"""Numbers as people write them: read one, and write another in the same manner."""

import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal, localcontext

from msgspec import Struct

_SPACES = " \u00a0\u202f\u2009"
_NUMBER = re.compile(
    rf"""
    (?<!\d) (?:
        \d{{1,3}} (?P<group>[.,'’٬{_SPACES}]) (?: \d{{2}} , )* \d{{3}} (?: (?P=group) \d{{3}} )*
        (?!\d) (?: (?!(?P=group)) [.,٫] \d+ )?
      | \d+ (?: [.,٫] \d+ )?
      | (?<!\w) \. \d+
    )""",
    re.VERBOSE,
)
# A lone "m" or "b" scales only where it touches the digits: "3.5m" is millions and "3.5 m" metres.
_SCALE = re.compile(
    r"([kmb])\b|\s?(bn|mn|mio|mrd|million|billion|thousand)\b|([万萬만亿億억])", re.I
)
_POWERS = {
    "k": 3, "thousand": 3, "万": 4, "萬": 4, "만": 4, "m": 6, "mn": 6, "mio": 6, "million": 6,
    "亿": 8, "億": 8, "억": 8, "b": 9, "bn": 9, "mrd": 9, "billion": 9,
}  # fmt: skip
_MINUS = re.compile(r"(?<!\w)[-−–](?=(?:[^\s\d]{1,3}\s?)?$)")
_MOST_CHARACTERS = 40  # a longer run of digits is a code, and no quantity
_PRECISION = 200  # digits: room for the product of the longest numbers that are read


class Written(Struct, frozen=True):
    """A number and the way it was written. A mark that it does not show is empty."""

    value: Decimal
    before: str = ""  # such as a currency sign; a minus sign is part of the value
    after: str = ""
    places: int = 0
    point: str = ""
    group: str = ""
    lakhs: bool = False  # grouped as in India: 1,23,456
    zero: str = "0"  # of the script that its digits are in

    def write(self, value: Decimal) -> str:
        """`value` in the same manner, with halves rounded away from zero."""
        whole, _, fraction = f"{rounded(value, self.places).copy_abs():f}".partition(".")
        breaks = r"\B(?=(?:\d\d)*\d{3}$)" if self.lakhs else r"\B(?=(?:\d{3})+$)"
        digits = re.sub(breaks, self.group, whole)
        if fraction:
            digits += (self.point or ".") + fraction
        digits = digits.translate({ord("0") + n: ord(self.zero) + n for n in range(10)})
        return f"{'−' if value < 0 else ''}{self.before}{digits}{self.after}"


def rounded(value: Decimal, places: int) -> Decimal:
    """`value` to so many decimal places, with halves rounded away from zero as in trade."""
    with localcontext(prec=_PRECISION):
        return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def written_in(text: str, point: str = "") -> Written | None:
    """The first number in `text`, if there is one.

    "1.200" and "1,200" are both twelve hundred, unless `point` names their mark as the decimal one.
    """
    found = _NUMBER.search(text)
    if not found or len(found[0]) > _MOST_CHARACTERS:
        return None
    digits, group = found[0], found["group"] or ""
    if re.fullmatch(r"\d+[.,]\d+", digits) and (group == point or digits[0] == "0"):
        group = ""
    whole, mark, fraction = [*re.split(r"([.,٫])", digits.replace(group, "")), "", ""][:3]
    value = Decimal(f"{whole or 0}.{fraction}")
    before, minus = _MINUS.subn("", text[: found.start()])
    after = text[found.end() :]
    if scale := _SCALE.match(after):
        value *= 10 ** _POWERS[scale[scale.lastindex or 0].lower()]
        after = after[scale.end() :]
    return Written(
        -value if minus else value,
        before,
        after,
        places=len(fraction),
        point=mark,
        group=group,
        lakhs=bool(re.search(r",\d\d,", digits)),
        zero=chr(ord(digits[-1]) - unicodedata.decimal(digits[-1])),
    )


def number_in(text: str) -> Decimal | None:
    """The first quantity in `text`: 1200 for "1.200 €", "$1,200" or "about 1.2k"."""
    written = written_in(text)
    return written.value if written else None
