"""A form's lines as things to fill in: lines to write on, and choices to tick."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from msgspec.structs import replace

from anypage.core.content import Block, Item, Text, plain
from anypage.core.runs import cut, joined, split, trimmed, unbolded
from anypage.reading.structure.lines import BLANK, MAX_LABEL_WORDS, MAX_VALUE_CHARS, record_of
from anypage.reading.structure.pieces import BOX, GAP, Line, Piece, lines_of, rejoined
from anypage.reading.values import has_money
from anypage.reading.words import fold, meaning, meanings, word_set

_MAX_FIELD_WORDS = 8
_MAX_QUESTION_CHARS = 160
#: The lines that a field gets when it asks for "a few", and the most that it may ask for.
_FEW_LINES, _MAX_LINES = 3, 12
_ASIDE = re.compile(r"\s*\([^()]*\)")
_STATES = re.compile(r" (?:is|are) (?:provided|included|free|not|due)\b| (?:must|will) be ")
_WHICH = re.compile(r"(?:which|preferred|how did|payment|paying)\b", re.IGNORECASE)
#: Labels that would pass for sentences or facts: "Tell us about ...", "Office use: checked by".
_OPEN_ENDED = re.compile(r"(?i:(?:please )?(?:tell us|describe) [^.!:]+|[^.!]+ed by)")
_LAST_ASIDE = re.compile(r"\s*\(([^()]*)\):?$")
_HOW_TO_TICK = re.compile(
    r"(?i:(?:please )?(?:tick|check|circle|choose|select)(?: one| any| all(?: that apply)?)?)"
)
_BETWEEN_FIELDS = rf"{GAP}|  +"
_BETWEEN_LABELS = r"[,;] (?:and )?| [/|&+] | and |(?<=[^\W\d]{4})/(?=[^\W\d]{4})"
_QUESTION_END = re.compile(r"(?:[:?](?:\s*\([^()]*\):?)?|\):?)\s+")


def with_answers(pieces: Sequence[Piece], *, is_form: bool, is_strict: bool) -> list[Piece]:
    """The pieces with each row of boxes as a checklist and, in a form, all that it asks for.

    Where the writer drew no line to write on, bare labels are fields: unless `is_strict`, those
    of unknown words too, beside a known one.
    """
    lines = [own for line in lines_of(pieces) for own in (_apart(line) if is_form else [line])]
    lines = [_with_several(line) for line in lines] if is_form and not is_strict else lines
    lines = list(_with_choices(lines, is_form))
    if is_form:
        has_blanks = any(BLANK.search(line.words) for line in lines)
        lines = list(_with_parts(lines))
        lines = list(_with_labelled_blanks(lines) if has_blanks else _with_fields(lines, is_strict))
    return rejoined(lines)


def is_asking(words: str) -> bool:
    """Whether a line is a short label of something that forms usually ask for."""
    return _is_label(words) and bool(meaning("asking", words) or words.endswith(("?", ":")))


def leaves_room(pieces: Sequence[Piece]) -> bool:
    """Whether many of a text's lines are labels with nothing after their colons: "Name:"."""
    lines = [line.words for line in lines_of(pieces) if line.words]
    bare = [words for words in lines if words.endswith(":") and _is_label(words)]
    asked = sum(bool(meaning("asking", words)) for words in bare)
    return asked > 2 and 3 * len(bare) >= len(lines)


def _apart(line: Line) -> list[Line]:
    """ "Age ____ Sex M / F" as a line with its blanks, and a line with its choice."""
    blanks = [blank.end() for blank in BLANK.finditer(line.words)]
    ends = []
    for choice in re.finditer(r"(?<=\s)(\w+) ?/ ?(\w+)\b", line.words) if blanks else ():
        if word_set("answers") >= set(map(fold, choice.groups())):
            ends += [max((end for end in blanks if end < choice.start()), default=0), choice.end()]
    # "Fenced? yes/no   Height" goes on to another question.
    for choice in re.finditer(rf"[?:]\s+(\w+)( ?/ ?)(\w+)([\s{GAP}]+)(?=\w)", line.words):
        is_parted = choice[4] != " " or (choice[2] == "/" and line.words[choice.end()].isupper())
        if is_parted and word_set("answers") >= {fold(choice[1]), fold(choice[3])}:
            ends.append(choice.end(3))
    parts = (
        trimmed(cut(line.text, a, b)) for a, b in pairwise([0, *sorted(ends), len(line.words)])
    )
    return [Line(Piece("paragraph", part)) for part in parts if part] if ends else [line]


def _with_several(line: Line) -> Line:
    """ "Name, Room number, Mobile" or "Signature / Date" as a field for each."""
    words = line.words
    if re.search(r"[:?!(\d]|\.$", words) or BLANK.search(words) or BOX.search(words):
        return line
    labels = split(line.text, _BETWEEN_LABELS)
    are_short = all(len(plain(label).split()) <= MAX_LABEL_WORDS for label in labels)
    if len(labels) < 2 or not are_short or not all(_is_label(plain(own)) for own in labels):
        return line
    asked = sum(is_asking(plain(label)) for label in labels)
    # "Name and address of doctor" is one thing, and "Parent / carer name" too.
    is_pair = asked == 2 and all(len(plain(label).split()) <= 2 for label in labels)
    is_pair = is_pair and not word_set("reaching").issuperset(fold(plain(own)) for own in labels)
    is_row = len(labels) > 2 and (asked > 1 or (asked and is_asking(plain(labels[0]))))
    if not (is_pair or is_row):
        return line
    items = tuple(Item(label=unbolded(label)) for label in labels)
    return Line(Piece("block", block=Block("fields", items=items)))


def _is_label(words: str) -> bool:
    bare = _ASIDE.sub("", words).strip()
    if not re.search(r"[^\W\d_]", bare):
        return False
    if len(bare) <= _MAX_QUESTION_CHARS and _OPEN_ENDED.fullmatch(bare):
        return True
    if re.search(r"[.!]$|:\s*\w", " ".join(bare.split()).replace(" no.", " no")):
        return all(part.endswith(":") for part in re.split(_BETWEEN_FIELDS, bare))
    if bare.endswith(("?", ":")):
        return len(bare) <= _MAX_QUESTION_CHARS
    is_sentence = fold(bare).split()[0] in word_set("sentence_openers")
    is_sentence = is_sentence or bool(_STATES.search(bare))
    is_short = len(bare) <= MAX_VALUE_CHARS and len(bare.split()) <= _MAX_FIELD_WORDS
    return is_short and not is_sentence and not re.search(r"\d\d|@|\w\.\w", bare)


def _says_tick(words: str) -> bool:
    return "choice" in meanings("asking", words)


def _checklist(question: Text, options: Sequence[Item]) -> Line:
    heading = unbolded(trimmed(question, f": {GAP}"))
    last = options[-1]
    aside = _LAST_ASIDE.search(plain(last.text))
    if heading and aside and aside.start() and _HOW_TO_TICK.fullmatch(aside[1]):
        heading = joined([heading, trimmed(cut(last.text, aside.start()))], " ")
        options = [*options[:-1], replace(last, text=cut(last.text, 0, aside.start()))]
    level = 3 if heading else 2
    return Line(Piece("block", block=Block("checklist", "", heading, level, tuple(options))))


def _with_choices(lines: list[Line], is_form: bool) -> Iterator[Line]:
    taken = 0
    for number, line in enumerate(lines):
        if taken:
            taken -= 1
            continue
        question, options = _in_line(line, is_form)
        if not options and is_form:
            question, (options, taken) = line.text, _below(line, lines[number + 1 :])
        yield _checklist(question, options) if options else line


def _in_line(line: Line, is_form: bool) -> tuple[Text, list[Item]]:
    """A question and the answers on its own line: "Size: S / M / L", "Member? ☐ Yes ☐ No"."""
    words = line.words
    if boxes := list(BOX.finditer(words)):
        if len(boxes) == 1 and not is_form:
            return "", []
        question = cut(line.text, 0, boxes[0].start())
        if not words[boxes[-1].end() :].strip():  # each box follows its answer
            ends = list(_QUESTION_END.finditer(plain(question))) if len(boxes) > 1 else []
            question = cut(question, 0, ends[-1].end() if ends else 0)
        answers = split(cut(line.text, len(plain(question))), BOX.pattern)
        ticks = [(box[1] or box[2] or " ") in "xX☑☒" for box in boxes]
        pairs = zip(answers, ticks + [False] * len(answers), strict=False)
        return question, [Item(text=trimmed(text, f" /,{GAP}"), done=tick) for text, tick in pairs]
    if not is_form or BLANK.search(words):
        return "", []
    starts = [found.end() for found in re.finditer(rf"{_QUESTION_END.pattern}|{GAP}", words)]
    plain_answers = re.search(r"(?<=\s)(\w+) ?/ ?(\w+)$", words)
    if plain_answers and word_set("answers") >= set(map(fold, plain_answers.groups())):
        starts = [plain_answers.start()]
    for start in starts[:1]:
        between = r"\s[/|]\s" if re.search(r"\s[/|]\s", words[start:]) else r"(?<=[^\W\d])/"
        is_asked = _says_tick(words[:start]) or _WHICH.match(words)
        if is_asked and not re.search(between, words[start:]):
            between = rf",\s|{_BETWEEN_FIELDS}"
        answers = split(cut(line.text, start), between)
        record = record_of(line.text)
        is_contact = record is not None and record.role == "contacts"
        is_short = all(len(plain(answer)) <= MAX_VALUE_CHARS for answer in answers)
        if len(answers) > 1 and is_short and not is_contact and not words.endswith("."):
            return cut(line.text, 0, start), [Item(text=answer) for answer in answers]
    return "", []


def _below(line: Line, rest: list[Line]) -> tuple[list[Item], int]:
    """The answers that stand under a question, and the count of lines that they take."""
    words = plain(line.text) if line.piece.tag in ("paragraph", "heading") else ""
    if not words or not rest or len(words) > _MAX_QUESTION_CHARS or BLANK.search(words):
        return [], 0
    says_tick, first = _says_tick(words), rest[0].piece
    if first.tag == "list" and not any(child.children for child in first.children):
        has_boxes = all(child.done is not None for child in first.children)
        is_brief = all(len(plain(c.text).split()) <= MAX_LABEL_WORDS for c in first.children)
        is_name = _is_label(words) and not is_asking(words) and is_brief and first.children[1:]
        is_led = has_boxes and line.words and (words.endswith(":") or is_name)
        is_asked = words.endswith("?") and (has_boxes or (is_brief and line.words))
        if says_tick or is_led or is_asked:
            return [Item(text=child.text, done=bool(child.done)) for child in first.children], 1
    question, boxed = _in_line(rest[0], False)
    is_own = is_asking(words.rstrip(":?")) and not rest[0].runs_on  # a field, with room below it
    if boxed and not question and line.words and (says_tick or (_is_label(words) and not is_own)):
        return boxed, 1
    if not says_tick or not rest[0].words:
        return [], 0
    row = split(rest[0].text, rf"{_BETWEEN_FIELDS}|\s[/|]\s")
    if len(row) > 1 and not has_money(rest[0].words) and not is_asking(plain(row[0])):
        return [Item(text=answer) for answer in row], 1
    has_digits = any(map(str.isdigit, rest[0].words))

    def is_answer(other: Line) -> bool:
        is_alike = any(map(str.isdigit, _ASIDE.sub("", other.words))) >= has_digits
        is_parted = other is not rest[0] and not other.runs_on and rest[1].runs_on
        is_open = is_asking(other.words) or other.words.endswith(".") or BLANK.search(other.words)
        is_short = 0 < len(other.words) <= MAX_VALUE_CHARS
        return is_alike and is_short and not (is_parted or is_open or _in_line(other, True)[1])

    answers = [Item(text=other.text) for other in takewhile(is_answer, rest)]
    return (answers, len(answers)) if len(answers) > 1 else ([], 0)


def _with_parts(lines: list[Line]) -> Iterator[Line]:
    """The lines, with those like "Emergency contact" as headings where a name is asked next."""
    for line, after in pairwise([*lines, Line(Piece("rule"))]):
        words, asked = (re.findall(r"[^\W_]+", fold(own.words)) for own in (line, after))
        is_part = word_set("form_parts").intersection(words[:1] + words[-1:])
        is_bare = _is_label(line.words) and not BLANK.search(line.words)
        is_named = asked[:1] == ["name"] or asked[:2] in (["full", "name"], ["first", "name"])
        if is_part and is_bare and is_named and len(asked) <= MAX_LABEL_WORDS:
            line = Line(Piece("heading", trimmed(line.text, ": "), level=2))
        yield line


def _with_labelled_blanks(lines: list[Line]) -> Iterator[Line]:
    """The lines, with each question that stands above a blank line as that one's label."""
    is_taken = False
    for line, after in pairwise([*lines, Line(Piece("rule"))]):
        if is_taken:
            is_taken = False
            continue
        is_bare = _is_label(line.words) and not BLANK.search(line.words)
        is_taken = is_bare and bool(BLANK.fullmatch(after.words))
        heads_list = after.piece.tag in ("list", "table")
        heads_others = BLANK.search(after.words) or heads_list
        is_open = line.words.endswith(":") and is_asking(line.words[:-1]) and not heads_others
        if is_bare and not is_taken and not heads_list and _room_in(line.words):
            line = Line(Piece("block", block=Block("fields", items=tuple(_field(line.text, True)))))
        elif is_taken or (is_bare and is_open):
            item = Item(label=unbolded(trimmed(line.text, ": ")))
            line = Line(Piece("block", block=Block("fields", items=(item,))))
        yield line


def _with_fields(lines: list[Line], is_strict: bool) -> Iterator[Line]:
    def may_ask(pair: tuple[Line, Line]) -> bool:
        line, after = pair
        leads_in = line.words.endswith(":") and after.piece.tag in ("list", "table")
        return not leads_in and (_is_label(line.words) or bool(line.piece.block))

    pairs = pairwise([*lines, Line(Piece("rule"))])
    for are_labels, group in groupby(pairs, may_ask):
        run = [line for line, _ in group]
        is_asked = are_labels and any(line.piece.block or is_asking(line.words) for line in run)
        for line in run:
            if is_asked and line.words and (is_asking(line.words) or not is_strict):
                labels = split(line.text, _BETWEEN_FIELDS)
                items = tuple(item for label in labels for item in _field(label, len(labels) == 1))
                line = Line(Piece("block", block=Block("fields", items=items)))
            yield line


def _room_in(label: str) -> re.Match[str] | None:
    """The brackets that end a label and say how much room it needs."""
    aside = _LAST_ASIDE.search(label)
    return aside if aside and aside.start() and "rows" in meanings("features", aside[1]) else None


def _field(label: Text, is_alone: bool) -> list[Item]:
    """A field, and one without a label for each further line that it needs."""
    asked = meanings("asking", plain(label)) if is_alone else []
    count = _FEW_LINES if "prose" in asked else 2 if asked == ["address"] else 1
    if aside := _room_in(plain(label)):
        number = "".join(re.findall(r"\d+", aside[1])[:1]) or meaning("counts", aside[1])
        count, label = min(_MAX_LINES, int(number or _FEW_LINES)), cut(label, 0, aside.start())
    first = Item(label=unbolded(trimmed(label, ": ")))
    return [first, *[replace(first, label="")] * (count - 1)]
