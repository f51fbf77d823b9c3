"""Reads the lines under one heading: runs of rows, lists, quotes and paragraphs."""

import csv
import re
from collections.abc import Callable
from itertools import takewhile

from msgspec.structs import replace

from anypage.core.outline import Figure, Item, Role
from anypage.engines.reading.brief import rows
from anypage.engines.reading.brief.asides import could_be_aside
from anypage.engines.reading.brief.career import read_entries
from anypage.engines.reading.brief.invoice import read_billed
from anypage.engines.reading.brief.labelled import LABELLED
from anypage.engines.reading.brief.markdown import Line
from anypage.engines.reading.brief.prose import read_sentence
from anypage.engines.reading.brief.sheet import DATA_FORMS, PRICED_FORMS, Sheet
from anypage.engines.reading.brief.wording import is_series, series, unquote
from anypage.engines.reading.text import Text

_LISTED = ("bullet", "number", "task")
_LONGEST_ROW = 300  # characters
_WRAPPED = 55  # a line this long may have been broken by an editor


class Section:
    """A cursor over the lines of one section. Each reader returns how many lines it took."""

    def __init__(self, lines: list[Line], sheet: Sheet, *, ends_brief: bool = False) -> None:
        self.lines = lines
        self.texts = [sheet.mark(" ".join(line.text.split())) for line in lines]
        self.sheet = sheet
        self.heading = sheet.mark(sheet.heading)
        self.ends_brief = ends_brief
        self.first_row = len(sheet.rows)

    def read(self) -> None:
        """Note every line."""
        readers = (self._table, self._career, self._quote, self._run, self._row, self._listed)
        at = 0
        while at < len(self.lines):
            before = len(self.sheet.rows)
            taken = next(filter(None, (read(at) for read in readers)), 0) or self._prose(at)
            self._place_images(self.lines[at : at + taken], before)
            at += taken

    def _place_images(self, lines: list[Line], first_row: int) -> None:
        """A picture on an item's own line belongs to that item; any other to the page."""
        made = self.sheet.rows[first_row:]
        for index, line in enumerate(lines):
            for source, alt, caption in line.images:
                row = made[index] if len(made) == len(lines) and line.text else None
                if row and row.role in ("priced", "cards", "steps") and not row.item.image:
                    row.item = replace(row.item, image=source)
                else:
                    is_logo = "logo" in f"{alt} {source}".lower()
                    self.sheet.figures.append(
                        Figure(source, alt, caption, "logo" if is_logo else "auto")
                    )

    def _span(self, at: int, keep: Callable[[int], object]) -> range:
        """The lines from `at` for which `keep` holds."""
        return range(at, at + sum(1 for _ in takewhile(keep, range(at, len(self.lines)))))

    def _table(self, at: int) -> int:
        cells, taken = self.lines[at].cells, 1
        if not cells:
            width = len(_cells(self.lines[at].text))
            is_header = width > 2 and not re.search(r"\d{3}|[$€£]|@|\d[.,:]\d", self.lines[at].text)
            if not is_header or self.lines[at].kind != "plain" or not self._has_columns(at, width):
                return 0
            span = self._span(at, lambda i: len(_cells(self.lines[i].text)) == width)
            cells, taken = [_cells(self.lines[i].text) for i in span], len(span)
        days = sum(
            bool(self.sheet.mark(cell).fullmatch("{weekday}[․.]?|{DATE}")) for cell in cells[0]
        )
        row = self.sheet.add("week" if days >= 3 and days == len(cells[0]) - 1 else "table", Item())
        row.header, row.cells = cells[0] if any(cells[0]) else (), tuple(cells[1:])
        return taken

    def _has_columns(self, at: int, width: int) -> bool:
        following = self.lines[at + 1 : at + 3]
        if len(following) < 2 or any(len(_cells(line.text)) != width for line in following):
            return False
        is_spaced_commas = ", " in self.lines[at].text
        return not is_spaced_commas or bool(self.texts[at].match("{column_label},"))

    def _career(self, at: int) -> int:
        if at or self.sheet.form != "resume" or not self.sheet.heading:
            return 0
        has_dates = any(text.search("{PERIOD}") for text in self.texts)
        if not (has_dates or self.heading.fullmatch("{career_heading}")):
            return 0
        span = self._span(
            0, lambda i: self.texts[i] and not self.texts[i].match(r"{tags_heading} ?:|{contact}")
        )
        lines = [
            (
                self.texts[i],
                line.kind in _LISTED,
                line.kind == "heading" or (line.follows_gap and bool(line.bold)),
            )
            for i, line in zip(span, self.lines, strict=False)
        ]
        for item in read_entries(lines):
            self.sheet.add("entries", item)
        return len(span)

    def _quote(self, at: int) -> int:
        span = self._span(
            at,
            lambda i: self.lines[i].kind == "quote" and (i == at or not self.lines[i].follows_gap),
        )
        words = (
            self.sheet.mark(" ".join(self.texts[i].raw for i in span)) if span else self.texts[at]
        )
        said = words.fullmatch(r"(<text>{QUOTED}),? ?-{1,2} ?(<who>.{2,80})")
        if span and not said:
            said = words.fullmatch(r"(<text>.+[.!?\ue004]) -{1,2} ?(<who>.{2,80})")
        if said:
            self.sheet.add("quote", Item(text=unquote(said["text"]), label=said["who"].raw))
        elif span:
            self.sheet.add("quote", Item(text=unquote(words)))
        return len(span) or int(bool(said))

    def _run(self, at: int) -> int:
        """Lines that mean something only when several in a row have the same shape."""
        is_data = self.sheet.form in DATA_FORMS
        is_timed = self.sheet.form in ("schedule", "planner") or self.heading.fullmatch("{section}")
        readers: list[tuple[Role, Callable[[Text], Item | None], int]] = [
            ("schedule", rows.schedule_row, 2),
            ("schedule", rows.timed_row, 2 if is_timed else 3),
            ("chart", rows.chart_row if is_data else _share_row, 3),
        ]
        if is_data:
            readers.append(("figures", rows.figure_row, 2))
        for role, read, fewest in readers:
            items = []
            for text in takewhile(
                lambda text: 0 < len(text) < _LONGEST_ROW,
                (self.texts[i] for i in range(at, len(self.texts))),
            ):
                if not (item := read(text)):
                    break
                if (
                    items
                    and role == "schedule"
                    and _is_clock(item, self.sheet)
                    and not _is_clock(items[0], self.sheet)
                    and len(items) == 1
                ):
                    return 0  # the page's own date, above its times
                items.append(item)
            continues = (
                role == "schedule" and read is rows.schedule_row and self._last_role() == role
            )
            if len(items) >= fewest or (
                items and (continues or (is_timed and self.sheet.heading and role == "schedule"))
            ):
                for item in items:
                    self.sheet.add(role, item)
                return len(items)
        return 0

    def _last_role(self) -> Role | None:
        made = self.sheet.rows
        return made[-1].role if len(made) > self.first_row else None

    def _row(self, at: int) -> int:
        line, text, sheet = self.lines[at], self.texts[at], self.sheet
        if not text:
            return 1
        if len(text) > _LONGEST_ROW or line.kind in ("task", "code"):
            return 0
        if labels := rows.field_labels(text):
            for label in labels:
                sheet.add("fields", Item(label=label))
            return 1
        if line.kind == "heading":
            return self._subsection(at)
        if "," not in text.mask and read_billed(text, sheet):
            return 1
        return self._priced(at) or self._description(at)

    def _priced(self, at: int) -> int:
        line, text, sheet = self.lines[at], self.texts[at], self.sheet
        sells = sheet.form in PRICED_FORMS
        if sheet.form in (*DATA_FORMS, "resume", "letter") and not text.search(r"\.{3}"):
            return 0
        for count in (1, 2) if sells or sheet.is_copy else ():
            prices = self.texts[at + count : at + count + 1]
            if prices and prices[0].fullmatch(r"{MONEY}|{number}" if sells else "{MONEY}"):
                parts = self.texts[at : at + count]
                if sells and not any(part.search(r"{MONEY}|\d$") for part in parts):
                    sheet.add(
                        "priced",
                        Item(
                            title=text.raw,
                            text=parts[1].raw if count > 1 else "",
                            value=prices[0].raw,
                        ),
                    )
                    return count + 1
        is_prose = text.search(
            r"{sentence_end}\w|{contact}|{ADDRESS}|{PERCENT} .* {so} |^{include}|^{ask} | {verb} (?!{MONEY})"
        )
        is_row = sells or line.kind in _LISTED or text.search(r"\.{3}|…") or sheet.heading
        if (is_prose and not text.search(r"\.{3}|^[^.]{1,40} - ")) or not is_row:
            return 0
        if not sells and (text.search("{when}") or (text.match(LABELLED) and not sheet.heading)):
            return 0
        labelled = text.match(LABELLED)
        if (
            labelled
            and labelled["label"].search("{section}|{reference_label}|{known_label}|{party_label}")
            and not labelled["value"].fullmatch("{MONEY}")
        ):
            return 0
        if not sheet.is_copy and line.kind == "plain" and text.search("^[^-]*, .*{MONEY}"):
            return 0
        item = rows.priced_row(text, line.bold, allow_bare=sells)
        if item:
            sheet.add("priced", replace(item, label=line.marker))
        return int(bool(item))

    def _description(self, at: int) -> int:
        """A line that describes the dish, talk or card above it."""
        line, text = self.lines[at], self.texts[at]
        if self._last_role() not in ("priced", "schedule", "cards", "steps") or line.follows_gap:
            return 0
        last, above = self.sheet.rows[-1], self.lines[at - 1]
        is_nested = line.level > above.level and above.kind in _LISTED
        if not is_nested:
            is_own = text.search(r"{entity}|^{known_label}|\w: ") or line.kind in _LISTED
            is_between = at + 1 < len(self.lines) and not self.lines[at + 1].follows_gap
            alike = any(row.item.text for row in self.sheet.rows[-4:-1] if row.role == last.role)
            is_described = self.sheet.form in (*PRICED_FORMS, "schedule") and (is_between or alike)
            if (
                is_own
                or last.item.text
                or not is_described
                or (not self.sheet.is_copy and could_be_aside(text))
            ):
                return 0
        last.item = replace(last.item, text=" · ".join(filter(None, (last.item.text, text.raw))))
        return 1

    def _subsection(self, at: int) -> int:
        """A minor heading with the prose under it."""
        span = self._span(at + 1, lambda i: self.lines[i].kind == "plain")
        text = " ".join(self.texts[i].raw for i in span if self.texts[i])
        if item := rows.priced_row(self.texts[at]):
            self.sheet.add("priced", replace(item, text=f"{item.text} {text}".strip()))
        else:
            self.sheet.add("cards", Item(title=self.texts[at].raw, text=text))
        return 1 + len(span)

    def _listed(self, at: int) -> int:
        line, text, sheet = self.lines[at], self.texts[at], self.sheet
        if line.kind not in (*_LISTED, "code"):
            return 0
        if line.kind == "task" or sheet.category.name == "checklist":
            sheet.add("checklist", Item(label=line.marker, text=text.raw))
            return 1
        if line.kind == "bullet" and len(text) < _LONGEST_ROW and self._is_detail(text):
            return 0
        title, words = rows.title_and_text(text, line.bold)
        item = (
            Item(title=title, text=words)
            if words and (line.bold or len(words) > len(title))
            else Item(text=text.raw)
        )
        if line.kind == "number" or self.heading.fullmatch("{steps_heading}"):
            sheet.add("steps", replace(item, label=line.marker.rstrip(".)")))
        elif self.heading.fullmatch("{tags_heading}") and text.word_count <= 4:
            sheet.add("tags", Item(text=text.raw))
        else:
            sheet.add("list", item)
        return 1

    def _is_detail(self, text: Text) -> bool:
        """Whether a bullet is a fact in its own right, such as "Date: May 5"."""
        labelled = text.match(LABELLED)
        if labelled and (
            labelled["label"].fullmatch("{known_label}|{steering_label}")
            or labelled["value"].fullmatch("{entity}")
        ):
            return True
        if text.fullmatch(r"(?:{word} ){0,2}\(?{contact}\)?"):
            return True
        return (
            not self.sheet.is_copy
            and not self.sheet.heading
            and bool(text.search("{entity}|{direction}|{design_noun}"))
        )

    def _prose(self, at: int) -> int:
        sheet, text = self.sheet, self.texts[at]
        if not sheet.is_copy:
            sentences = text.sentences()
            for sentence in sentences:
                is_last = (
                    self.ends_brief and at == len(self.lines) - 1 and sentence is sentences[-1]
                )
                read_sentence(sentence, sheet, is_last=is_last)
            return 1
        if self._copy_list(text) or (len(text) < _LONGEST_ROW and self._yields_facts(text)):
            return 1
        span = self._span(at + 1, self._is_wrapped)
        sheet.remark(" ".join(self.texts[i].raw for i in (at, *span)))
        return 1 + len(span)

    def _is_wrapped(self, at: int) -> bool:
        line, above = self.lines[at], self.texts[at - 1]
        is_open = len(above) >= _WRAPPED and (
            above.mask[-1] not in ".!?:" or line.text[:1].islower()
        )
        return (
            line.kind == "plain"
            and not line.follows_gap
            and is_open
            and not self.texts[at].match(LABELLED)
        )

    def _copy_list(self, text: Text) -> bool:
        """Unmarked lines under a heading such as "Ingredients" or "Skills"."""
        if self.heading.fullmatch("{tags_heading}") and ":" not in text.mask:
            parts = series(text) if is_series(text) else text.split("{separator}")
            if all(part.word_count <= 5 for part in parts):
                for part in text.split("{separator}"):
                    self.sheet.add("tags", Item(text=part.raw))
                return True
        elif self.heading.fullmatch("{steps_heading}"):
            self.sheet.add("steps", Item(text=text.raw))
            return True
        elif self.heading.fullmatch("{list_heading}") and text.word_count <= 12:
            self.sheet.add("list", Item(text=text.raw))
            return True
        return False

    def _yields_facts(self, text: Text) -> bool:
        """Take a line of finished copy apart, but only if it is nothing but facts."""
        sheet = self.sheet
        is_labelled = text.match(LABELLED)
        if not is_labelled and (
            text.search(r"{verb} |{pronoun} ") or not text.search(r"{entity}|\d")
        ):
            return False
        trial = Sheet(
            sheet.category,
            sheet.lexicon,
            dict(sheet.head),
            heading=sheet.heading,
            section=sheet.section,
            is_copy=True,
        )
        for sentence in [text] if is_labelled else text.sentences():
            read_sentence(sentence, trial)
        remarks = [row for row in trial.rows if row.kind == "remark"]
        is_strip = text.search(" [|·•/] ") and len(remarks) < len(trial.rows)
        if trial.unmet or (remarks and not is_strip):
            return False
        if any(row.role == "contacts" for row in trial.rows):
            for row in remarks:
                row.role, row.kind, row.item = "contacts", "", Item(value=row.item.text)
        sheet.head, sheet.rows[len(sheet.rows) :] = trial.head, trial.rows
        sheet.asides += trial.asides
        sheet.cues += trial.cues
        return True


def _is_clock(item: Item, sheet: Sheet) -> bool:
    return sheet.mark(item.label).fullmatch("{TIME}") is not None


def _share_row(line: Text) -> Item | None:
    return rows.chart_row(line) if line.has("PERCENT") else None


def _cells(line: str) -> tuple[str, ...]:
    """A line's cells, if tabs, bars, wide gaps, semicolons or commas divide it."""
    if re.search(r"\t|\||   ", line):
        return tuple(cell.strip() for cell in re.split(r"\t| ?\| ?| {2,}", line.strip("| ")))
    if len(line) > _LONGEST_ROW:
        return (line,)
    cells = next(
        csv.reader([line], delimiter=";" if ";" in line else ",", skipinitialspace=True), []
    )
    return tuple(cells)
