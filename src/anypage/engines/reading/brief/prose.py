"""Takes sentences apart clause by clause. Clauses that yield nothing are put back together."""

from msgspec.structs import replace

from anypage.core.outline import Item
from anypage.engines.reading.brief import amounts
from anypage.engines.reading.brief.asides import is_aside, trailing_aside
from anypage.engines.reading.brief.invoice import read_billed
from anypage.engines.reading.brief.labelled import LABELLED, read_labelled
from anypage.engines.reading.brief.logistics import first_run, read_logistics
from anypage.engines.reading.brief.opening import read_subject
from anypage.engines.reading.brief.rules import apply_rules
from anypage.engines.reading.brief.sheet import PRICED_FORMS, Row, Sheet
from anypage.engines.reading.brief.wording import unquote
from anypage.engines.reading.text import Text

LONGEST_SENTENCE = 1500  # characters; a longer one is printed as it stands
_DEEPEST = 24  # clauses within a run-on clause
_AMOUNT = r"{MONEY}|{PERCENT}|(?<![\w․‚])\d"
_SEAT = r"(<label>{seat_label}) ?:? ?#?(<value>\w?\d{1,4}\w?|[a-z]{1,2}|{FIELD})(?= {seat_label}| {entity}|$)"


def read_sentence(sentence: Text, sheet: Sheet, *, is_last: bool = False) -> None:
    """Note everything in one sentence; `is_last` in the brief, where asides tend to be."""
    if len(sentence) > LONGEST_SENTENCE:
        sheet.remark(sentence.raw)
        return
    heading = sheet.heading
    reader = _Sentence(sheet, is_last)
    has_stop = sentence.mask.endswith((".", "。")) and not sentence.mask.endswith("..")
    reader.read(sentence[:-1] if has_stop else sentence)
    if (
        has_stop
        and (last := reader.open_remark)
        and (sheet.is_copy or last.item.text.count(" ") > 2)
    ):
        last.item = replace(last.item, text=last.item.text + sentence.raw[-1])
    sheet.heading = heading


class _Sentence:
    """The state of reading one sentence."""

    def __init__(self, sheet: Sheet, is_last: bool) -> None:
        self.sheet = sheet
        self.first_row = len(sheet.rows)
        self.expects_aside = is_last and sheet.form not in ("listing", "label", *PRICED_FORMS)
        self.expects_aside &= "lost" not in sheet.category.name
        self.open_remark: Row | None = None  # a remark that the next clause may continue
        self.depth = 0

    @property
    def previous(self) -> Row | None:
        rows = self.sheet.rows
        return rows[-1] if len(rows) > self.first_row else None

    def read(self, text: Text) -> None:
        """Read clauses until none is left."""
        text = text.trim()
        if self.depth > _DEEPEST:
            self.sheet.remark(text.raw)
            return
        self.depth += 1
        rest, read_to = text, 0
        while rest:
            start = len(text) - len(rest)
            remark, self.open_remark = self.open_remark, None
            kept, rest = self._read_clause(rest, remark)
            end = len(text[: len(text) - len(rest)].raw.rstrip(" ,;:|·•/–—-、，،"))
            if kept is not None and remark and read_to:
                remark.item = Item(text=remark.item.text + text.raw[read_to:start] + kept)
                self.open_remark = remark
            elif kept is not None:
                self.open_remark = self.sheet.remark(kept)
            read_to = end if kept is not None else 0
        self.depth -= 1

    def _read_clause(self, text: Text, remark: Row | None) -> tuple[str | None, Text]:
        """Read the first clause. Gives its words if they stay prose, and the rest of the text."""
        sheet = self.sheet
        bare = self._without_request(text)
        is_requested = bool(text.match("(?:{aside_link} )?{include}"))
        clause, rest = _first_clause(bare, sheet)
        if self._is_not_for_page(clause, is_requested):
            return None, rest
        if (after := self._read_by_pattern(bare)) is not None:
            return None, after
        if split := trailing_aside(clause):
            sheet.asides.append(split[1].raw)
            self.read(split[0])
            return None, rest
        clause = self._without_placement(clause)
        continues = remark and clause.match("{sentence_link} ") and not text.match("{include}")
        left = None if continues else self._read_facts(clause)
        if left is None:
            skipped = text.raw[: len(text) - len(bare)] if remark and not is_requested else ""
            return skipped + unquote(clause) or None, rest
        for part in left:
            self.read(part)
        self.open_remark = None
        return None, rest

    def _without_request(self, text: Text) -> Text:
        bare = text.drop_start("{aside_link}(?=[ ,])|{greeting}(?= {include})|{include}")
        self.sheet.cues.append(text.raw[: len(text) - len(bare)])
        return bare

    def _without_placement(self, clause: Text) -> Text:
        bare = clause.drop_end("{placement}")
        self.sheet.cues.append(clause.raw[len(bare) :])
        return bare

    def _is_not_for_page(self, clause: Text, is_requested: bool) -> bool:
        sheet = self.sheet
        wanted = r"{vague} (?:\S+ ){0,2}{content_noun}(?: {placement})?!*"
        if not clause or (
            clause.fullmatch("(?:(?:{thanks}|{greeting})[ !]*)+") and sheet.form != "invitation"
        ):
            sheet.cues.append(clause.raw)
        elif clause.match("(?:{ask} )?{unwritten} (?:{article}|{vague})") or (
            clause.fullmatch(wanted) and (is_requested or self.previous)
        ):
            sheet.unmet.append(clause.raw)
        elif not sheet.is_copy and is_aside(
            clause, is_likely=self.expects_aside and not self.open_remark
        ):
            sheet.asides.append(clause.raw)
            self.expects_aside = True
        else:
            return False
        return True

    def _read_by_pattern(self, text: Text) -> Text | None:
        """Try the patterns that may reach past a comma, and return what follows the match."""
        sheet = self.sheet
        if hit := text.match(
            "(?:{with} )?(?:{article} )?{qr}(?::| {qr_link})? ?(?:{possessive} |{article} )?"
        ):
            sheet.cues.append(hit[0].raw)
            target = hit.after.match("(?:(?:{word} ){1,3})??({URL}|{FIELD}|{EMAIL})(?:/?{FIELD})?")
            link = target.text[target.found.start(1) : target.found.end()].raw if target else ""
            sheet.add("qr", Item(value=link))
            return target.after if target and target[1].has("FIELD") else hit.after
        if not sheet.is_copy and (found := apply_rules(text, sheet)):
            for part in found[0]:
                self.read(part)
            return found[1]
        hit = text.match(LABELLED)
        if not hit or hit["label"].search("{verb} |{pronoun} "):
            return None
        if sheet.subject_chances and not hit["label"].search(
            "{known_label}|{section}|{steering_label}"
        ):
            if hit["label"].match("{about}") or not sheet.rows:
                return None
        if not read_labelled(hit["label"].drop_start("{article} "), hit["value"], sheet):
            sheet.heading = hit["label"].raw
            self.read(hit["value"])
        return hit.after

    def _read_facts(self, clause: Text) -> list[Text] | None:
        """Try the readers of a single clause, and return the parts that they leave."""
        sheet, previous = self.sheet, self.previous
        if sheet.subject_chances and not sheet.is_titled:
            sheet.subject_chances -= 1
            if (left := read_subject(clause, sheet)) is not None:
                return left
        if read_billed(clause, sheet):
            return []
        if seat := clause.match(_SEAT):
            sheet.add(
                "facts",
                Item(
                    label=seat["label"].raw,
                    value=seat["value"].raw.upper()
                    if len(seat["value"]) < 5
                    else seat["value"].raw,
                ),
            )
            return [seat.after]
        run, amount = first_run(clause), clause.search("{MONEY}|{deal}")
        if run and (not amount or run[0].start < amount.found.start()):
            is_dish = sheet.form in PRICED_FORMS and (amount or clause.search(" {number}$"))
            if not is_dish and (left := read_logistics(clause, sheet, previous)) is not None:
                return left
        for read in (amounts.read_deal, amounts.read_figure):
            if (left := read(clause, sheet)) is not None:
                return left
        if (left := amounts.read_prices(clause, sheet, previous)) is not None:
            return left
        if amounts.describe_price(clause, previous):
            return []
        return None if run else read_logistics(clause, sheet, previous)


def _first_clause(text: Text, sheet: Sheet) -> tuple[Text, Text]:
    """Split at a comma, or at an "and" that joins two amounts or brings a new request."""
    cut = text.search("{separator}|:(?= )|(?<=[^\\x00-\\u2fff]):")
    clause, rest = (cut.before, cut.after) if cut else (text.trim(), text[:0])
    for link in clause.finditer(" (?:{and}|{so}|{then}) "):
        left, right = link.before, link.after
        joins_amounts = left.search(_AMOUNT) and right.search(_AMOUNT) and "(" not in right.mask[:1]
        if sheet.form in PRICED_FORMS or left.has("MONEY"):
            joins_amounts = left.search(rf"(?:{amounts.PRICE}|\d)\)?$|^{{MONEY}}") and right.search(
                _AMOUNT
            )
        joins_facts = left.search("(?:{when}|{contact}|{ADDRESS})$") and right.search(
            "\\w.*{entity}"
        )
        if (
            joins_amounts
            or joins_facts
            or right.match("{include}|{direction}|{ask} |(?:{article} )?{qr}")
        ):
            return left, text[link.found.end() :].trim()
    return clause, rest
