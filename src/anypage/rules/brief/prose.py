"""Takes sentences apart clause by clause. Clauses that yield nothing are put back together."""

from msgspec.structs import replace

from anypage.core.outline import Item
from anypage.rules.brief.asides import (
    could_be_aside,
    is_aside_sentence,
    is_explicit_aside,
    is_parting_wish,
    trailing_aside,
)
from anypage.rules.brief.clauses import first_clause, read_facts
from anypage.rules.brief.labelled import LABELLED, read_labelled
from anypage.rules.brief.rules import apply_rules
from anypage.rules.brief.run_in import RunIn, find_run_in, is_heading, note_run_in
from anypage.rules.brief.sheet import Row, Sheet
from anypage.rules.brief.talk import without_talk
from anypage.rules.brief.wording import unquote
from anypage.rules.text import Text

LONGEST_SENTENCE = 1500  # characters; a longer one is printed as it stands
_DEEPEST = 12  # clauses within clauses
_OPENER = (
    "(?:{aside_link}|{and}|{so}|{then}(?! {MONEY}))(?=[ ,])|{greeting}(?= {include})"
    "|{placement}(?=,? {include})|{include}"
)
_QR = (
    "(?:{with} )?(?:{article} |{indefinite} )?{qr}(?::| {qr_link})? ?(?:{possessive} |{article} )?"
)
_QR_TARGET = r"(?:{word} ){0,3}?(<link>(?:{URL}|{FIELD}|{EMAIL})(?:[/=]?(?:{FIELD}|{URL}))?)"
_UNWRITTEN = r"{vague} (?:\S+ ){0,2}{content_noun}(?: {placement})?!*"


def read_sentence(sentence: Text, sheet: Sheet, *, is_last: bool = False) -> None:
    """Note everything in one sentence; `is_last` in the brief, where asides tend to be."""
    if len(sentence) > LONGEST_SENTENCE:
        sheet.remark(sentence.raw)
        return
    kept, talk = ([sentence], []) if sheet.is_copy else without_talk(sentence)
    if talk:
        sheet.asides += [part.raw for part in talk]
        sheet.cues += [hit[0].raw for hit in sentence.finditer("{greeting}|because")]
        for part in kept:
            read_sentence(part, sheet, is_last=is_last and part is kept[-1])
        return
    is_theme = sheet.form == "invitation" and sentence.search("theme")  # guests need to know it
    may_name = sheet.awaits_subject and not sheet.is_titled
    could_steer = is_last and not (sheet.describes_things or is_theme or may_name)
    if could_steer and is_parting_wish(sentence.drop_end("[.!]")):
        sheet.asides.append(sentence.raw.removesuffix("."))
        return
    if found := find_run_in(sentence, sheet):
        _read_run_in(found, sheet, is_last)
        return
    heading = sheet.heading
    reader = _Sentence(sheet, is_last)
    has_stop = sentence.mask.endswith((".", "。")) and not sentence.mask.endswith("..")
    reader.read(sentence[:-1] if has_stop else sentence)
    last = reader.open_remark
    if has_stop and last and (sheet.is_copy or last.item.text.count(" ") > 2):
        last.item = replace(last.item, text=last.item.text + sentence.raw[-1])
    sheet.heading = heading


def _read_run_in(found: RunIn, sheet: Sheet, is_last: bool) -> None:
    heading = found.lead.raw if is_heading(found.lead, sheet) else ""
    if found.lead and not heading:
        read_sentence(found.lead, sheet)
    note_run_in(found, heading, sheet)
    if found.rest:
        read_sentence(found.rest, sheet, is_last=is_last)


class _Sentence:
    """The state of reading one sentence."""

    def __init__(self, sheet: Sheet, is_last: bool) -> None:
        self.sheet = sheet
        self.first_row = len(sheet.rows)
        self.is_last = is_last
        self.has_aside = False
        self.open_remark: Row | None = None  # a remark that the next clause may continue
        self.depth = 0

    @property
    def previous(self) -> Row | None:
        """The last row that this sentence gave."""
        rows = self.sheet.rows
        return rows[-1] if len(rows) > self.first_row else None

    def read(self, text: Text) -> None:
        """Read clauses until none is left."""
        text = text.trim()
        if self.depth > _DEEPEST:
            self.sheet.remark(text.raw)
            return
        self.depth += 1
        rest, kept_to = text, 0
        while rest:
            start = len(text) - len(rest)
            remark, self.open_remark = self.open_remark if kept_to else None, None
            kept, rest = self._read_clause(rest, continues_prose=remark is not None)
            remark = None if set(text.raw[kept_to:start]) & set("|·•") else remark
            if kept and remark:
                remark.item = Item(text=remark.item.text + text.raw[kept_to:start] + kept)
            if kept:
                self.open_remark = remark or self.sheet.remark(kept)
            kept_to = (
                len(text.raw[: len(text) - len(rest)].rstrip(" ,;:|·•/–—-、，،")) if kept else 0
            )
        self.depth -= 1

    def _read_clause(self, text: Text, *, continues_prose: bool) -> tuple[str, Text]:
        """Read the first clause. Gives its words if they stay prose, and the rest of the text."""
        sheet = self.sheet
        bare = text.drop_start("{and} " if sheet.is_copy else _OPENER)
        opener = text[: len(text) - len(bare)]
        sheet.cues.append(opener.raw)
        is_requested = bool(
            opener and text.match("(?:(?:{aside_link}|{and}|{greeting}|{placement}),? )?{include}")
        )
        clause, rest = first_clause(bare, sheet)
        if not clause or (not sheet.is_copy and self._is_not_for_page(clause, bare, is_requested)):
            return "", rest
        if (after := self._read_by_pattern(bare)) is not None:
            return "", after
        if not sheet.is_copy and (split := trailing_aside(clause)):
            sheet.asides.append(split[1].raw)
            self.read(split[0])
            return "", rest
        words = clause if sheet.is_copy else clause.drop_end("{placement}")
        sheet.cues.append(clause.raw[len(words) :])
        if not words:
            return "", rest
        if (quoted := words.match("{QUOTED}")) and self._wants_headline():
            sheet.set_head("title", unquote(quoted[0]))
            return "", bare[quoted.found.end() :].trim().drop_start("{and} be ")
        is_subordinate = continues_prose and not is_requested and text.match("{sentence_link} ")
        left = None if is_subordinate else read_facts(words, sheet, self.previous)
        if left is None:
            is_joined = not is_requested or opener.fullmatch("{and} that ")
            link = opener.raw if continues_prose and is_joined else ""
            return link + (words.raw if continues_prose else unquote(words)), rest
        return "", self._read_leftovers(left, bare[: len(clause)], bare, rest)

    def _wants_headline(self) -> bool:
        """Whether words in quotation marks would make a better title than the subject."""
        sheet = self.sheet
        is_vague = sheet.is_subject_generic and sheet.form in ("poster", "card", "invitation")
        is_open = is_vague or sheet.form in ("banner", "social")
        return is_open and "title" not in sheet.head and not sheet.is_copy

    def _read_leftovers(self, parts: list[Text], read: Text, text: Text, rest: Text) -> Text:
        """Read what a reader left of `read`. A part at its end goes on with the rest of `text`."""
        parts = [part for part in parts if part]
        if parts and len(parts[-1]) < len(read) and read.raw.endswith(parts[-1].raw):
            rest = text[len(read) - len(parts.pop()) :]
        for part in parts:
            self.read(part)
        self.open_remark = None
        return rest

    def _is_not_for_page(self, clause: Text, onward: Text, is_requested: bool) -> bool:
        sheet = self.sheet
        is_polite = clause.fullmatch("(?:(?:{thanks}|{greeting})[ !]*){1,4}")
        asks_for_text = clause.match("(?:{ask} )?{unwritten} (?:{article}|{vague})") or (
            clause.fullmatch(_UNWRITTEN) and (is_requested or self.previous)
        )
        if is_polite and not (
            sheet.form in ("invitation", "sign") and clause.match("thank you(?!.* (?:much|help))")
        ):
            sheet.cues.append(clause.raw)
        elif asks_for_text:
            sheet.unmet.append(clause.raw)
        elif is_requested and any(clause.raw == row.item.title for row in sheet.rows[-20:]):
            sheet.cues.append(clause.raw)  # "highlight Pro", which is there already
        elif self._is_aside(clause, onward):
            sheet.asides.append(clause.raw)
            self.has_aside = True
        else:
            return False
        return True

    def _is_aside(self, clause: Text, onward: Text) -> bool:
        if self.sheet.describes_things and clause.search(r"\d ?[x×]"):
            return False  # the size of what is for sale
        if is_explicit_aside(clause) or (self.has_aside and could_be_aside(clause)):
            return True
        if (self.previous and self.previous.kind == "remark") or not could_be_aside(clause):
            return False
        if self.sheet.describes_things and not (self.is_last and self.previous is None):
            return False
        allow_colours = self.is_last and not self.sheet.describes_things
        return is_aside_sentence(onward, allow_colours=allow_colours)

    def _read_by_pattern(self, text: Text) -> Text | None:
        """Try the patterns that may reach past a comma, and return what follows the match."""
        sheet = self.sheet
        if hit := text.match(_QR):
            sheet.cues.append(hit[0].raw)
            target = hit.after.match(_QR_TARGET)
            sheet.add("qr", Item(value=target["link"].raw if target else ""))
            return target.after if target and "{{" in target["link"].raw else hit.after
        has_data_lines = sheet.form in ("recipe", "card", "resume") and not sheet.heading
        if (not sheet.is_copy or has_data_lines) and (found := apply_rules(text, sheet)):
            again, hit = found
            return self._read_leftovers(
                [again], hit[0], text, text[hit.found.end() :].trim().drop_start("[!?]")
            )
        hit = text.match(LABELLED)
        if not hit or hit["label"].search("{verb} |{pronoun} |^{at} (?:(?-i:[A-Z])|{article})"):
            return None
        is_familiar = hit["label"].fullmatch(
            "(?:{article} )?(?:{known_label}|{section}|{steering_label})"
        )
        if (
            sheet.awaits_subject
            and not is_familiar
            and (hit["label"].match("{about}|{with}") or not sheet.rows)
        ):
            return None
        if not read_labelled(hit["label"].drop_start("{article} "), hit["value"], sheet):
            sheet.heading = hit["label"].raw
            self.read(hit["value"])
        return hit.after
