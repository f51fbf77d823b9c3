"""The words under an invoice's lines: sums that are told in a sentence, and how to pay."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from anypage.core.content import Kind
from anypage.reading.adjustments import is_adjustment
from anypage.reading.charges import MONEY, masked_values
from anypage.reading.marked import Marked
from anypage.reading.recutting import recut, within
from anypage.reading.sentences import clauses_in, is_chat, sentences_in
from anypage.reading.sums import RUNNING, total_kind
from anypage.reading.tagger.labels import Span
from anypage.reading.values import PERCENT
from anypage.reading.words import fold, meaning, meanings, other_words, supplied, word_set

_AMOUNT = re.compile(f"{MONEY}+")
#: Between two amounts, where the words of the first end and those of the second start.
_SEAM = re.compile(r"(?i) (?=(?:plus|less|minus|and|so|makes|making|gives|leaves|leaving)\b|[+=])")
_BARE = re.compile(r"(?i)(?<=comes to )\d[\d.,]*\d\b(?! ?%)")
_SHORTENED = re.compile(r"(?i)(?:(?<=\binc)|(?<=\b(?:in|ex)cl)|(?<=\bex))\.")  # ends no sentence
_UNTOLD = re.compile(r"(?i)(?<=  )(?:plus |\+ ?)\w.*")  # after an amount: "plus VAT"
_ACCOUNT = re.compile(r"\b\d\d-\d\d-\d\d\W+\d{8}\b")  # a sort code and its number
_LEADING_ON = re.compile(
    r"(?i)\b(?:comes to|all in|take \w+ off)\b|[=+:]|\( \)"
    r"|\b(?:of|the)\s+(?=$|deposit)|^\W*(?:plus|and)\b"
)
_PAYEE = re.compile(r"(?i)\b(?:pay|payable to|out to) $")
_ASIDE = re.compile(
    r"(?i)\(|\b(?:she|he|they|them|him|her|i|me|don['’]?t|mention|pls|thanks|cheers|ta|say|add"
    r"|write|footer|bottom|small print)\b|^put\b"
)
_LONGEST_FACT = 3  # words of a label that stands over its value: "Payment due by"


class _Sum(Struct):
    """An amount with the words around it. `start` and `end` are those of its clause."""

    words: str
    amount: str
    start: int
    end: int


def with_sums_apart(marked: Marked, lang: str) -> Marked:
    """With a line for each amount in "comes to £500 plus VAT at 20% £100, total £600"."""
    sums = list(_sums(marked))
    labels = [_label(each.words, kind, lang) for each, kind in zip(sums, _kinds(sums), strict=True)]
    if sums and (more := _UNTOLD.search(sums[-1].words)):  # "£735 plus VAT" is not all there is
        if PERCENT.search(more[0]):
            sums.append(replace(sums[-1], amount=""))
            labels.append(_named(more[0]))
        else:
            sums[-1] = replace(sums[-1], amount=f"{sums[-1].amount} {more[0].strip()}")
            labels[-1] = supplied("total", lang)
    for start, end in sorted({(each.start, each.end) for each in sums}, reverse=True):
        lines = [(a, b.amount) for a, b in zip(labels, sums, strict=True) if b.start == start]
        if not all(label for label, _ in lines):
            continue
        new, written = [], ""
        for label, amount in lines:
            at = start + len(written) + len("\n")
            written += f"\n{label} {amount}"
            price = Span("price", at + len(label) + 1, start + len(written), joined=True)
            new += [Span("label", at, at + len(label)), *([price] if amount else [])]
        spans = list(marked.spans)
        recut(marked.text, spans, start, end, [])
        marked = Marked(marked.text, tuple(spans)).spliced(start, end, written + "\n")
        marked = replace(marked, spans=tuple(sorted([*marked.spans, *new], key=lambda s: s.start)))
    return marked


def _end_of_first_charge(marked: Marked) -> int:
    item = next((span.start for span in marked.spans if span.role == "item"), 0)
    prices = [span.end for span in marked.spans if span.role == "price" and span.start > item]
    amount = _AMOUNT.search(masked_values(marked.text))
    return min(prices[:1] + ([amount.end()] if amount else []), default=len(marked.text))


def _sums(marked: Marked) -> Iterator[_Sum]:
    """Each amount in the clauses, after the first charge, that have only the words of sums."""
    text, masked = marked.text, masked_values(marked.text)
    masked = _BARE.sub(lambda number: MONEY * len(number[0]), masked)
    masked = _SHORTENED.sub(" ", masked)
    first = _end_of_first_charge(marked)
    last = -1
    for start, end in clauses_in(masked):
        amounts = [found.span() for found in _AMOUNT.finditer(masked, start, end)]
        if not amounts or start < first:
            continue
        paid = re.compile(rf"(?<={MONEY}) paid (?:in|by|with) ").search(masked, start, end)
        end = paid.start() if paid and "total" in meanings("totals", text[start:end]) else end
        words = _AMOUNT.sub(" ", masked[start:end])
        rest = set(other_words("totals", re.sub("['’]|take (?:that|it) off", "", words)))
        is_told = rest <= word_set("of_totals") | word_set("summing")
        is_named = meaning("totals", words) or rest & word_set("summing")
        # In "Paint, £40 plus VAT" the amount is the paint's.
        is_own = text[start - 2] != "," or last == start - 2 or amounts[0][0] > start
        is_line = [span.role for span in within(marked.spans, start, end)] == ["item", "price"]
        is_line = is_line and not rest & word_set("summing")
        has_number = re.search(r"\d", PERCENT.sub("", words))
        if not (is_told and is_named and is_own) or is_line or has_number or amounts[-1][1] > end:
            continue
        seams = (_SEAM.search(text, a[1], b[0]) for a, b in pairwise(amounts))
        cuts = [seam.start() if seam else a[1] for seam, a in zip(seams, amounts, strict=False)]
        for (left, right), (a, b) in zip(pairwise([start, *cuts, end]), amounts, strict=True):
            yield _Sum(f"{text[left:a].rstrip()} {text[b:right]}", text[a:b], start, end)
        last = end


def _kinds(sums: list[_Sum]) -> list[Kind]:
    """What each amount is: by its words, or else by those that stand around it."""
    kinds: list[Kind] = []
    for each in sums:
        said = meanings("totals", each.words)
        is_net = "excluded" in said or _UNTOLD.search(each.words)
        kind = total_kind(_named(each.words))
        if kind in ("tax", "subtotal") and is_net:
            kind = "subtotal"  # "£343 before VAT"
        elif kind == "tax" and "included" in said and not kinds:
            kind = "total"
        elif not kind and re.match(r"(?i)\W*(?:less|minus)", each.words):
            kind = "deposit"
        elif not kind:
            kind = "balance" if "deposit" in kinds else "total"
        kinds.append(kind)
    for n, (kind, following) in enumerate(pairwise(kinds)):
        is_changed = following in ("tax", "discount") and set(kinds[n + 1 :]) & set(RUNNING)
        is_added = re.match(r"(?i)\W*(?:plus|less)|\W*\+", sums[n + 1].words)
        if kind == "total" and following in ("tax", "discount") and (is_changed or is_added):
            kinds[n] = "subtotal"
    return kinds


def _named(words: str) -> str:
    """The words without those that only lead from one amount to the next."""
    words = _LEADING_ON.sub(" ", words)
    return " ".join(
        w for w in words.split() if re.sub("['’]", "", fold(w)) not in word_set("summing")
    )


def _label(words: str, kind: Kind, lang: str) -> str:
    """The writer's own words where those name the sum, or else the usual word for it."""
    own = _SHORTENED.sub("", _named(words))
    if total_kind(own) == kind or (kind == "deposit" and own):
        return own if total_kind(own) else ""
    usual = supplied(kind, lang)
    return f"{usual} {own}" if usual and kind == "total" and own else usual


def with_terms_whole(marked: Marked) -> Marked:
    """Under the lines, each sentence about paying is one text, as it was typed."""
    text, spans = marked.text, list(marked.spans)
    first = _end_of_first_charge(marked)
    payees: list[str] = []
    unbroken = [span for span in spans if span.role in ("label", "price", "date")]  # "no. 12"
    before = None
    for start, end in sentences_in(text, unbroken):
        follows = before is not None and text[before.end : start] == " "
        start, end = _without_asides(marked, start, end)
        if start < first or not _is_term(marked.part(start, end), follows):
            continue
        names = (span for span in within(spans, start, end) if span.role == "brand")
        payees += (marked.words(span) for span in names if _PAYEE.search(text, start, span.start))
        end += text.startswith(".", end)
        before = Span("text", before.start if before and follows else start, end)
        recut(text, spans, before.start, end, [before])
    if payees and all(span.role != "brand" for span in spans):  # who is paid is the sender
        spans.append(Span("brand", len(text) + 1, len(text) + 1 + len(payees[0])))
        text += "\n" + payees[0]
    return Marked(text, tuple(spans))


def _without_asides(marked: Marked, start: int, end: int) -> tuple[int, int]:
    """A sentence without the unmarked words at either end that are meant for us."""
    printed = within(marked.printed, start, end)
    if not printed:
        return start, start + len(marked.text[start:end].partition(" (")[0])
    lead, rest = marked.text[start : printed[0].start], marked.text[printed[-1].end : end]
    if lead and _is_aside(lead):
        start = printed[0].start
    if rest and _is_aside(rest):
        end = printed[-1].end
    return start, end


def _is_aside(words: str) -> bool:
    if "reference" in meanings("paying", words) or "untaxed" in meanings("totals", words):
        return False
    return bool(_ASIDE.search(words))


def _is_term(sentence: Marked, follows: bool) -> bool:
    """Whether it tells the customer how or when to pay, or that there is no tax."""
    words, roles = sentence.text, sentence.roles
    said = meanings("paying", words)
    said += ["untaxed"] if "untaxed" in meanings("totals", words) else []
    said += ["account"] if _ACCOUNT.search(words) else []
    is_torn = {"text", "note"} & set(roles) and any(map(str.strip, sentence.unprinted[::2]))
    clauses = [words[start:end] for start, end in clauses_in(words)]
    is_charge = "item" in roles and "price" in roles
    if not (said or is_torn) or is_charge or any(map(is_adjustment, clauses)):
        return False
    if {"look", "kind", "picture", "field"} & {span.role for span in sentence.spans}:
        return False
    if not roles:
        is_ours = _ASIDE.search(words) or sentence.is_obeyed or is_chat(words)
        return not is_ours or (follows and "reference" in said)
    if any(map(_is_aside, sentence.unprinted[1:-1])):
        return False
    label = sentence.words(sentence.printed[0])
    if roles[0] != "label" or len(roles) != 2:
        return True
    if total_kind(label) and roles[1] == "price":
        return False
    return "account" in said or len(label.split()) > _LONGEST_FACT or any(sentence.unprinted[::2])
