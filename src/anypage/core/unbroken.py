"""Numbers that are misread when a line breaks inside them: phones, times, ranges and amounts."""

import re

_NUMBER = r"\d(?:[\d.,:]{0,10}\d)?"
_SIGN = "[$€£¥₹₩₪₦₱]"
_MARKS = "[ap]m|[AP]M|noon|Uhr|uur|mins?|hrs?|kr|zł|Kč|Ft|lei|EUR|CHF"
_CURRENCIES = r"R\$|Rs\.?|R|RM|Rp|kr\.?|CHF|EUR|USD|AED|KSh"
# What follows a number as a part of it: "p. m.", "h 30", "%".
_UNIT = rf"(?: ?(?:[ap]\. ?m\b\.?|[AP]\.M\.|(?:{_MARKS})\b|h(?: ?\d\d)?\b|%|{_SIGN}(?!\d)))"
_PHONE = (
    r"(?:\+\d{1,3}[ -])?(?:\(\d{1,5}\) ?|\d{1,5}[ -])(?:\d{2,6}[ -]){1,3}\d{2,6}\b"
    r"|0\d{1,4} \d{5,8}\b"
)
_END = rf"{_SIGN}?{_NUMBER}{_UNIT}?"
_RANGE = rf"{_END}[-–/]{_END}|\d\d? [-–aà] \d\d?\b(?![.:,]\d){_UNIT}?"
_AMOUNT = rf"(?:{_SIGN}|{_CURRENCIES}) {_NUMBER}(?:[-–]{_NUMBER})?"
_THOUSANDS = rf"\d{{1,3}}(?: \d{{3}}\b){{1,2}}(?:,\d\d)?{_UNIT}?"

#: A range with spaces in it, which may part at them where a line is too short: "9 am to 5 pm".
SPAN = re.compile(rf"(?<![\w.,:]){_END} (?:[-–]|[^\W\d]{{1,3}}) {_END}(?![\w-]| \d)")
#: A phone number with hyphens or spaces in it.
PHONE = re.compile(rf"(?<![\w.,:-])(?=[\d ()+-]{{11}})(?!\d{{4}}-\d\d-)(?:{_PHONE})")
UNBROKEN = re.compile(
    rf"(?<![A-Za-z\d.,:])(?:(?:{_PHONE})(?!{_UNIT})|{_RANGE}|{_AMOUNT}|{_THOUSANDS}|{_NUMBER}{_UNIT})"
)
