"""Showing a workbook's numbers and dates as Excel does.

`xlfmt` applies format codes as an American Excel would. This adds what depends on a language or
region: short dates, separators, names of months and days, and the East Asian formats.
"""

import datetime as dt
import re
import sys
from locale import windows_locale
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from anypage.core.errors import InputError

if TYPE_CHECKING:
    from babel import Locale

_SHORT_DATE, _SHORT_DATE_AND_TIME = 14, 22
_ACCOUNTING = {44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'}  # openpyxl errs
# Formats 27 to 36 and 50 to 58, which ECMA-376 (18.8.30) defines for each of four languages.
_EAST_ASIAN = {
    "zh_CN": {
        (27, 36, 50, 52, 57): 'yyyy"年"m"月"',
        (28, 29, 51, 53, 54, 58): 'm"月"d"日"',
        (30,): "m-d-yy",
        (31,): 'yyyy"年"m"月"d"日"',
        (32,): 'h"时"mm"分"',
        (33,): 'h"时"mm"分"ss"秒"',
        (34, 55): '上午/下午h"时"mm"分"',
        (35, 56): '上午/下午h"时"mm"分"ss"秒"',
    },
    "zh_TW": {
        (27, 36, 50, 57): "[$-404]e/m/d",
        (28, 29, 51, 54, 58): '[$-404]e"年"m"月"d"日"',
        (30,): "m/d/yy",
        (31,): 'yyyy"年"m"月"d"日"',
        (32,): 'hh"時"mm"分"',
        (33,): 'hh"時"mm"分"ss"秒"',
        (34, 52, 55): '上午/下午hh"時"mm"分"',
        (35, 53, 56): '上午/下午hh"時"mm"分"ss"秒"',
    },
    "ja_JP": {
        (27, 36, 50, 57): "[$-411]ge.m.d",
        (28, 29, 51, 54, 58): '[$-411]ggge"年"m"月"d"日"',
        (30,): "m/d/yy",
        (31,): 'yyyy"年"m"月"d"日"',
        (32,): 'h"時"mm"分"',
        (33,): 'h"時"mm"分"ss"秒"',
        (34, 52, 55): 'yyyy"年"m"月"',
        (35, 53, 56): 'm"月"d"日"',
    },
    "ko_KR": {
        (27, 36, 50, 57): 'yyyy"年" mm"月" dd"日"',
        (28, 29, 51, 54, 58): "mm-dd",
        (30,): "mm-dd-yy",
        (31,): 'yyyy"년" mm"월" dd"일"',
        (32,): 'h"시" mm"분"',
        (33,): 'h"시" mm"분" ss"초"',
        (34, 35, 52, 53, 55, 56): "yyyy-mm-dd",
    },
}
# The character set of a workbook's first font tells which of them its author's Excel spoke.
_CHARSETS = {"128": "ja_JP", "129": "ko_KR", "134": "zh_CN", "136": "zh_TW"}
_JAPANESE_ERAS = (
    (dt.date(2019, 5, 1), "R", "令和"),
    (dt.date(1989, 1, 8), "H", "平成"),
    (dt.date(1926, 12, 25), "S", "昭和"),
    (dt.date(1912, 7, 30), "T", "大正"),
    (dt.date(1868, 1, 1), "M", "明治"),
)
_TAIWAN_YEAR_ZERO = 1911
_LANGUAGE_TAG = re.compile(r"\[\$[^\]-]*-([^\],]+)[^\]]*\]")
_LITERAL = r'"[^"]*"|[\\_*].|\[[^\]]*\]|AM/PM|A/P|General'
_NAMED_PART = re.compile(rf"{_LITERAL}|(m{{3,5}}|d{{3,4}}|a{{3,4}}|g{{1,3}}|e{{1,2}})", re.I)
_CLDR_FIELDS = {"ddd": "EEE", "dddd": "EEEE", "aaa": "EEE", "aaaa": "EEEE"}
_HAS_SEPARATORS = re.compile(r"[0#?][.,][0#?]|General")


class CellFormats:
    """The number formats of a workbook's styles.xml, in the given region or this computer's."""

    def __init__(self, styles: Element, epoch: dt.datetime, locale: str | None) -> None:
        from openpyxl.styles.numbers import BUILTIN_FORMATS

        self.notes: list[str] = []
        self._epoch, self._region_is_stated = epoch, bool(locale)
        self._region = _stated_region(locale) if locale else _own_region()
        short = _short_date(self._region)
        codes = BUILTIN_FORMATS | _ACCOUNTING | _east_asian(styles, self._region)
        codes |= {_SHORT_DATE: short, _SHORT_DATE_AND_TIME: f"{short} h:mm"}
        for stated in styles.iterfind("{*}numFmts/{*}numFmt"):
            codes[int(stated.attrib["numFmtId"])] = stated.attrib["formatCode"]
        self._ids = [int(xf.get("numFmtId", 0)) for xf in styles.iterfind("{*}cellXfs/{*}xf")]
        self._codes: dict[int, str] = codes

    def show(self, value: Any, style: int) -> str:
        """A number, date or truth value as a cell of that style shows it."""
        from openpyxl.styles.numbers import is_date_format
        from openpyxl.utils.datetime import to_excel
        from xlfmt import format_value

        number = self._ids[style] if style < len(self._ids) else 0
        code = self._codes.get(number) or "General"
        if code == "General" and type(value) is int:
            return str(value)  # a long number is an identifier; 1.23457E+11 would lose it
        if not isinstance(value, int | float):
            value = to_excel(value, self._epoch)
        if is_date := is_date_format(code):
            code = self._with_names(code, value)
        english = code.replace("上午/下午", "AM/PM")
        shown = str(format_value(value, english, date1904=self._epoch.year == 1904))
        if english != code:
            shown = shown.replace("AM", "上午").replace("PM", "下午")
        if number in (_SHORT_DATE, _SHORT_DATE_AND_TIME):
            self._note_region(shown)
        if not is_date and _HAS_SEPARATORS.search(code):
            symbols = self._region.number_symbols["latn"]
            marks = {".": symbols["decimal"], ",": symbols["group"]}
            shown = re.sub(r"(?<=\d),(?=\d)|(?<=\d)\.(?=\d)", lambda mark: marks[mark[0]], shown)
        return re.sub(" +", " ", shown).strip()

    def _note_region(self, example: str) -> None:
        if not self.notes and not self._region_is_stated:
            self.notes.append(
                f"Short dates appear as Excel shows them in the region {self._region}, "
                f"such as {example}; choose another with --locale."
            )

    def _with_names(self, code: str, serial: float) -> str:
        """A date's format code, with the parts that depend on a language written out."""
        from babel.dates import format_date
        from openpyxl.utils.datetime import from_excel

        if not isinstance(moment := from_excel(serial, self._epoch), dt.datetime):
            return code  # a time of day
        tag = found[1].lower() if (found := _LANGUAGE_TAG.search(code)) else ""
        if tag in ("f800", "x-sysdate"):
            return f'"{format_date(moment, "full", self._region)}"'
        language = _language(tag) or self._region
        # Slavic languages decline a month's name after a day.
        month = "M" if re.search("(?<!d)dd?(?!d)", re.sub(_LITERAL, "", code), re.I) else "L"

        def written(part: re.Match[str]) -> str:
            if not (field := (part[1] or "").lower()):
                return part[0]
            if field[0] in "ge":
                return f'"{_era(moment.date(), field, language)}"'
            name = format_date(moment, _CLDR_FIELDS.get(field, month * len(field)), language)
            # Unlike the CLDR, Excel has "Sep" for "Sept" in every kind of English.
            return part[0] if language.language == "en" and field[0] != "a" else f'"{name}"'

        return _NAMED_PART.sub(written, code)


def _era(day: dt.date, field: str, language: "Locale") -> str:
    """The name (g) of a day's era, or its year (e) in that era."""
    name, year = "", day.year - (_TAIWAN_YEAR_ZERO if language.territory == "TW" else 0)
    if language.language == "ja":
        start, initial, full = next(era for era in _JAPANESE_ERAS if era[0] <= day)
        name, year = {"g": initial, "gg": full[0]}.get(field, full), day.year - start.year + 1
    return name if field[0] == "g" else str(year).zfill(len(field))


def _east_asian(styles: Element, region: "Locale") -> dict[int, str]:
    charset = styles.find("{*}fonts/{*}font[1]/{*}charset")
    spoken = _CHARSETS.get("" if charset is None else charset.get("val", ""))
    own = _EAST_ASIAN.get(spoken or f"{region.language}_{region.territory}", _EAST_ASIAN["zh_CN"])
    return {number: code for numbers, code in own.items() for number in numbers}


def _short_date(region: "Locale") -> str:
    """The region's short date as a format code. Excel writes its year in full."""
    fields = re.split(r"([yMd]+)", region.date_formats["short"].pattern.replace("'", ""))
    return "".join(
        ("yyyy" if "y" in field else field.lower()) if n % 2 else field and f'"{field}"'
        for n, field in enumerate(fields)
    )


def _language(tag: str) -> "Locale | None":
    """The locale named as de_DE or de-DE, or by its Windows number in hexadecimal."""
    from babel import Locale, UnknownLocaleError

    if re.fullmatch(r"[0-9a-f]*\d[0-9a-f]*", tag):
        tag = windows_locale.get(int(tag, 16) & 0xFFFF, "")
    try:
        return Locale.parse(tag.partition("-x-")[0].replace("-", "_"))
    except (UnknownLocaleError, ValueError, TypeError):
        return None


def _stated_region(locale: str) -> "Locale":
    if region := _language(locale):
        return region
    raise InputError(f"--locale {locale} is not known; write it as en_GB, de_DE or ja_JP.")


def _own_region() -> "Locale":
    """This computer's region; where none is set, the United States, as Excel's default is."""
    from babel import default_locale

    name = default_locale("LC_TIME") or ""
    if sys.platform == "win32" and not name:
        import ctypes

        name = windows_locale.get(ctypes.windll.kernel32.GetUserDefaultLCID(), "")
    return _language(name.removesuffix("_POSIX")) or _stated_region("en_US")
