"""Variations on an example that keep its labels true, so that no two epochs are alike."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from anypage.reading.tagger.labels import PRINTED, Span
from anypage.training.reader.examples import Example

_SENTENCE = re.compile(r"(?:^|(?<=[.!?] )|(?<=\n))[^\W\d_][^.!?\n:]{14,}[.!?](?= |\n|$)")
_SEPARATOR = re.compile(r"[,.;:](?= |$)")
_STOP_OR_APOSTROPHE = re.compile(r"(?<=\w)(?:[,.](?= |$)|['’](?=\w))")
#: Roles whose words would fit on any kind of page.
_GENERAL = {"date", "time", "place", "contact", "brand", "look"}
#: Roles whose words fit only the same kind of page.
_PARTICULAR = {"title", "sub", "item", "text", "note", "offer", "picture", "feature", "kind"}


class Part(NamedTuple):
    """A span's words, or with no role the words between two spans."""

    words: str
    role: str = ""
    joined: bool = False


class Varier:
    """Varies examples, borrowing words from others in the same language."""

    def __init__(self, examples: Sequence[Example], random: Random) -> None:
        self._random = random
        self._words: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._openings: dict[tuple[str, str], list[list[Part]]] = defaultdict(list)
        self._closings: dict[str, list[list[Part]]] = defaultdict(list)
        for example in examples:
            opening, _copy, closing = _message(_parts(example))
            if opening:
                self._openings[example.tagging.lang, example.tagging.category].append(opening)
            if closing and all(part.role != "kind" for part in closing):
                self._closings[example.tagging.lang].append(closing)
            for words, role, _ in _parts(example):
                found = [words] if role else _talk(words, example.text)
                self._words[_key(role, example)] += found

    def vary(self, example: Example) -> Example:
        """The example with none or a few changes. The chances are our own choice."""
        Change = Callable[[list[Part], Example], list[Part]]
        changes: list[tuple[float, Change]] = [
            (0.40, self._swap_words),
            (0.10, self._drop_talk),
            (0.15, self._add_sentence),
            (0.15, self._as_lines),
            (0.45, self._as_message),
            (0.10, self._as_notes),
            (0.08, self._drop_punctuation),
            (0.07, self._run_on),
            (0.25, self._change_case),
        ]
        parts = _parts(example)
        for chance, change in changes:
            if self._random.random() < chance:
                parts = change(parts, example) or parts
        text, spans = "", []
        for words, role, joined in parts:
            if role:
                spans.append(Span(role, len(text), len(text) + len(words), joined))
            text += words
        return example._replace(text=text, tagging=replace(example.tagging, spans=tuple(spans)))

    def _borrow(self, role: str, example: Example) -> str:
        return self._random.choice(self._words[_key(role, example)] or [""])

    def _swap_words(self, parts: list[Part], example: Example) -> list[Part]:
        return [
            part._replace(words=self._borrow(part.role, example) or part.words)
            if part.role in _GENERAL | _PARTICULAR and self._random.random() < 0.3
            else part
            for part in parts
        ]

    def _drop_talk(self, parts: list[Part], example: Example) -> list[Part]:
        kept = []
        for part in parts:
            talk = [] if part.role else _talk(part.words, example.text)
            words = part.words.replace(talk[0], "") if talk else part.words
            kept.append(part._replace(words=words))
        return kept if any(part.role for part in kept) else parts

    def _add_sentence(self, parts: list[Part], example: Example) -> list[Part]:
        """Talk or a line for readers, so that a sentence is judged by its sense, not its place."""
        role = self._random.choice(["", "text", "text", "note"])
        words = self._borrow(role, example)
        places = [
            at + 1
            for at, part in enumerate(parts[:-1])
            if not part.role and part.words.endswith(". ") and not parts[at + 1].joined
        ]
        if not words or not places:
            return parts
        at = self._random.choice(places)
        stop = " " if words[-1] in ".!?" else ". "
        return [*parts[:at], Part(words, role), Part(stop), *parts[at:]]

    def _as_lines(self, parts: list[Part], example: Example) -> list[Part]:
        """Only the printed words, as a pasted text or a list of elements has them."""
        records = _records(parts)
        within = self._random.choice([" ", " ", " - ", ", ", " | ", "\t", " · ", "\n", "\n"])
        if self._random.random() < 0.3:
            self._random.shuffle(records)
        elif self._random.random() < 0.6:
            records.sort(key=lambda record: record[0].role not in ("title", "kicker"))
        between = self._random.choice(["\n", "\n", "\n", "\n\n"])
        lines: list[Part] = []
        for first, *others in records:
            lines.append(Part(first.words[0].upper() + first.words[1:], first.role))
            for other in others:
                is_labelled = lines[-1].role == "label" and within != "\n"
                lines += [Part(self._random.choice([": ", " "]) if is_labelled else within), other]
            lines.append(Part(between))
        return lines[:-1]

    def _as_message(self, parts: list[Part], example: Example) -> list[Part]:
        """Copy that is laid out in lines, between another message's request and sign-off.

        They may be in English whatever the copy is in, which leaves the page's language as it is.
        """
        opening, copy, closing = _message(parts)
        if not any("\n" in part.words for part in copy):
            return parts
        lang = self._random.choice([example.tagging.lang, "en"])
        opening = self._random.choice(self._openings[lang, example.tagging.category] or [opening])
        if self._random.random() < 0.6:
            closing = self._random.choice(self._closings[lang] or [closing])
        return [*opening, *copy, *closing]

    def _as_notes(self, parts: list[Part], example: Example) -> list[Part]:
        """As English is typed in a hurry, with the title before the kind: "bake sale flyer"."""
        kinds = [part for part in parts if part.role == "kind"]
        records = sorted(_records(parts), key=lambda record: record[0].role != "title")
        if example.tagging.lang != "en" or not kinds or not records:
            return parts
        (title, *rest), *others = records
        if title.role != "title" or len(title.words.split()) > 3:
            return parts
        notes = [title, Part(" "), kinds[0]]
        for record in filter(None, [rest, *others]):
            for at, part in enumerate(record):
                notes += [Part(" " if at else ", "), part]
        return notes

    def _drop_punctuation(self, parts: list[Part], example: Example) -> list[Part]:
        return [p if p.role else Part(_SEPARATOR.sub("", p.words)) for p in parts]

    def _run_on(self, parts: list[Part], example: Example) -> list[Part]:
        """As it is dictated or thumbed in: no capitals, stops or apostrophes to cut by."""
        return [
            part._replace(words=_STOP_OR_APOSTROPHE.sub("", part.words).lower())
            for part in self._drop_punctuation(parts, example)
        ]

    def _change_case(self, parts: list[Part], example: Example) -> list[Part]:
        """All in one case, or the opening capitals that a careful typist or a phone adds."""
        draw = self._random.random()
        if draw < 0.6:
            change = str.lower if draw < 0.52 else str.upper
            return [part._replace(words=change(part.words)) for part in parts]
        changed: list[Part] = []
        for part in parts:
            opens = not changed or changed[-1].words.endswith((". ", "\n"))
            words = part.words[:1].upper() + part.words[1:] if opens else part.words
            changed.append(part._replace(words=words))
        return changed


def _parts(example: Example) -> list[Part]:
    parts, at = [], 0
    for span in example.tagging.spans:
        words = example.text[span.start : span.end]
        parts += [Part(example.text[at : span.start]), Part(words, span.role, span.joined)]
        at = span.end
    return [part for part in [*parts, Part(example.text[at:])] if part.words]


def _message(parts: list[Part]) -> tuple[list[Part], list[Part], list[Part]]:
    """The lines before the first printed word, the copy, and the lines after the last one."""
    printed = [at for at, part in enumerate(parts) if part.role in PRINTED]
    if not printed:
        return [], parts, []
    start, stop = printed[0], printed[-1] + 1
    if start and not parts[start - 1].words.endswith("\n"):
        start = 0
    if stop < len(parts) and not parts[stop].words.startswith("\n"):
        stop = len(parts)
    return parts[:start], parts[start:stop], parts[stop:]


def _records(parts: list[Part]) -> list[list[Part]]:
    records: list[list[Part]] = []
    for part in parts:
        if part.role in PRINTED:
            if not (part.joined and records):
                records.append([])
            records[-1].append(part)
    return records


def _talk(unmarked: str, text: str) -> list[str]:
    """The whole sentences of `text` that lie in one of its unmarked stretches."""
    return [sentence for sentence in _SENTENCE.findall(text) if sentence in unmarked]


def _key(role: str, example: Example) -> tuple[str, ...]:
    return role, example.tagging.lang, example.tagging.category if role in _PARTICULAR else ""
