"""What a form that is described in sentences asks: boxes to tick, and room to write."""

import re
from collections.abc import Iterator, Sequence

from anypage.core.content import Block, Item
from anypage.reading.marked import Marked
from anypage.reading.records import Piece, block_piece
from anypage.reading.recutting import within
from anypage.reading.sentences import Stretch, sentences_in
from anypage.reading.tagger.labels import Span
from anypage.reading.words import fold, meanings, word_set

_ROOM_LINES = 4  # of a box that is asked to be big
_TICK = (
    r"\(?(?:(?:tick|check) ?-?box(?:es)?|boxes to tick|ankreuzen|cochez|marque"
    r"|(?:tick|check|circle|choose|select|pick)(?: one| any| all(?: that apply)?)?"
    r"(?=[:)]| \w+/))\)?"
)
_PAIR = r"\(?(?P<yes>[^\W\d]{1,3}) ?(?:/| or ) ?(?P<no>[^\W\d]{1,4})\b\)?"
_CHOICE = re.compile(
    rf"(?<!\S)(?:(?:{_TICK}(?: for)? )?{_PAIR}(?: {_TICK}| boxes)?(?= for |: )|{_TICK})"
    r"(?:(?: for (?P<for>[^:,]+))?:| for| -) ",
    re.I,
)
#: Answers that come before the word for ticking, or in brackets after a question.
_OFFERED = re.compile(
    rf"^(?:(?P<question>[^:,]+): )?(?P<answers>[^:]+?),? (?:with )?{_TICK}$"
    r"|(?:^|(?<=[,/] ))(?P<asked>(?:which|what|how) [^,/()]+) \((?P<listed>[^()]+[,/][^()]+)\)",
    re.I,
)
_ANSWERS = re.compile(rf":? (?:{_TICK} )?{_PAIR}(?: {_TICK})?(?=[,;]| / |$)", re.I)
_BIG = r"(?:big|bigger|large|larger|lots of|plenty of|few) (?:box|space|area|room|lines)"
_ROOM_AFTER = re.compile(rf"(?:^|(?<=[,/] ))([^,;/()]+) \((?:a )?{_BIG}\)", re.I)
_ROOM = re.compile(
    r"(?:^|(?<=, )|(?<=/ )|(?<= )(?=and |with ))(?:(?:and|with|leave|plus|then) )*(?:an? |some )?"
    rf"(?:{_BIG}|space|room) for (?:their |the |any )?([^,;/]+)",
    re.I,
)
_BLANK = re.compile(r"_{3,}")
_WANTING = (
    r"(?:(?:i|we|it|also|and|please|pls|just|needs?|wants?|put|add|leave|include|with|plus) )"
)
_LINE_WORD = r"(?:(?:an?|some|blank|dotted|empty) )*(?:lines?|spaces?|blanks?|fields?|a gap)"
_WRITING = r"to (?:write|fill)(?: in)?"
#: "Need lines for To, From and Date", "Put To and From lines on it".
_LINES_ASKED = re.compile(
    rf"(?:{_WANTING}*{_LINE_WORD}(?: {_WRITING})?(?: for:?| {_WRITING}:?|:) (?:the |their )?"
    rf"(?P<after>[^:!?]+?)|{_WANTING}+(?P<before>[^:!?]+?) (?:lines|blanks))"
    rf"(?: {_WRITING})?(?: by hand| on it)?(?:,? (?:please|pls))?",
    re.I,
)
_LONGEST_FIELD = 3  # words
_MOSTLY = 0.7  # of the letters of a list of answers, that must be marked for print
_BLANK_LENGTH = 24  # underscores in a sentence: as long as a name in handwriting
_QUOTES = '"“” '


def questions_in(text: str, spans: Sequence[Span]) -> Iterator[Piece]:
    """A piece for each choice, large box and sentence with a blank, which stands for its words."""
    sentences: list[Stretch] = []
    for start, end in sentences_in(text, [span for span in spans if span.role == "title"]):
        # A question goes on into its answers: "Coming again? yes / no".
        if sentences and text[sentences[-1][1]] == "?" and _are_answers(text[start:end]):
            start = sentences.pop()[0]
        sentences.append((start, end))
    for start, end in sentences:
        own = within(spans, start, end)
        heads = [s.end for s in own if s.role in ("title", "kind", "look")]
        if heads:
            start = end - len(text[heads[-1] : end].lstrip(" ,:?-"))
        words = text[start:end]
        found = list(_lines(words)) or (
            list(_choice(Marked(text, tuple(own)).part(start, end, "")))
            or [*_pairs(words), *_offered(words), *_rooms(words)]
            or list(_blank(words))
        )
        for left, right, blocks in found:
            yield from (block_piece(block, start + left, start + right) for block in blocks)


def blanks_in(text: str, spans: Sequence[Span]) -> Iterator[Piece]:
    """On a page that is no form, a piece for each request for lines, and each text with blanks."""
    for start, end in sentences_in(text, spans):
        is_passed_over = all(span.role != "field" for span in within(spans, start, end))
        if is_passed_over and (labels := lines_asked(text[start:end])):
            lines = tuple(Item(label=label) for label in labels)
            yield block_piece(Block("fields", items=lines), start, end)
    for span in spans:
        if span.role == "text" and _BLANK.search(words := text[span.start : span.end]):
            yield block_piece(_to_complete(words), span.start, span.end)


def lines_asked(sentence: str) -> list[str]:
    """The labels in a sentence that only asks for lines to write on: "Lines for To and From"."""
    words = sentence.strip(" ()")
    found = _LINES_ASKED.fullmatch(words if words.lower().endswith(" no.") else words.rstrip("."))
    if not found:
        return []
    labels = re.split(r",? (?:and|&) |, ?| ?/ ?", found["after"] or found["before"])
    labels = [label.strip(_QUOTES) for label in labels]
    are_labels = all(
        0 < len(label.split()) <= _LONGEST_FIELD and not re.search(r"\d|\. ", label)
        for label in labels
    )
    # "Leave space for wheelchairs" speaks to the reader.
    is_usual = "field" in meanings("asking", words) or labels[0].lower() == "to"
    is_for_pen = re.search(rf"(?i)\blines? for|{_WRITING}|initials", words)
    return labels if are_labels and (is_usual or is_for_pen) and " to sign" not in words else []


def _to_complete(words: str) -> Block:
    length = _BLANK_LENGTH // len(_BLANK.findall(words))
    text = _BLANK.sub(lambda blank: blank[0].ljust(length, "_"), words)
    return Block("paragraph", items=(Item(text=text),))


Found = Iterator[tuple[int, int, list[Block]]]


def _are_answers(words: str) -> bool:
    choice = _CHOICE.match(words)
    return bool(_ANSWERS.match(f" {words}") or (choice and not choice["for"] and not choice["yes"]))


def _is_pair(found: re.Match[str]) -> bool:
    return bool(found["yes"]) and word_set("answers") >= {fold(found["yes"]), fold(found["no"])}


def _boxes(question: str, answers: Sequence[str]) -> Block:
    items = tuple(Item(text=answer) for answer in answers)
    question = question.strip(_QUOTES + ":-")
    return Block("checklist", heading=question, level=3 if question else 2, items=items)


def _clause_start(words: str, end: int) -> int:
    seams = list(
        re.finditer(r"[,;] (?:and )?| / |^(?:and|also|then) ", words[:end].removesuffix(", "))
    )
    return seams[-1].end() if seams else 0


def _choice(sentence: Marked) -> Found:
    """ "Species tick one: dog, cat", "Tick boxes yes/no: photos / walks home"."""
    words = sentence.text
    found = _CHOICE.search(words)
    if not found or (found["yes"] and not _is_pair(found)):
        return
    room = _ROOM.search(words, found.end())
    offered = sentence.part(found.end(), room.start() if room else None, " ,/")
    options = _options(offered.text)
    if re.search(" - |: ", offered.text):
        return  # several lists, each with its name
    if offered.share < _MOSTLY or not (options[1:] or found["yes"] or "box" in found[0]):
        return
    start = _clause_start(words, found.start())
    lead = sentence.part(start, found.start())
    asked = lead.text[lead.printed[0].start : lead.printed[-1].end] if lead.printed else ""
    asked, end = asked or found["for"] or "", found.end() + len(offered.text)
    yield from _pairs(words[:start].rstrip(" ,"))
    if found["yes"]:
        opening = [Block("paragraph", items=(Item(text=asked),))] if asked else []
        pairs = (_boxes(option, [found["yes"], found["no"]]) for option in options)
        yield start, end, [*opening, *pairs]
    else:
        yield start, end, [_boxes(asked, options)]
    yield from _rooms(words)


def _options(words: str) -> list[str]:
    seam = r" / |; " if re.search(" / |; ", words) else r", (?:and |or )?| or (?=[^,]+$)|/"
    return [option.strip(_QUOTES) for option in re.split(seam, words)]


def _offered(words: str) -> Found:
    """ "Meal: beef or fish (tick one)", "which days (Mon, Tue)"."""
    for found in _OFFERED.finditer(words):
        options = _options(found["answers"] or found["listed"])
        # Without a question, commas may part the form's other fields.
        is_list = found["question"] or found["asked"] or "," not in found[0]
        if options[1:] and is_list and not _ANSWERS.search(found[0]):
            yield *found.span(), [_boxes(found["question"] or found["asked"] or "", options)]


def _pairs(words: str) -> Found:
    """ "Neutered yes/no"."""
    for found in filter(_is_pair, _ANSWERS.finditer(words)):
        start = _clause_start(words, found.start())
        question = words[start : found.start()]
        yield start, found.end(), [_boxes(question, [found["yes"], found["no"]])]


def _lines(words: str) -> Found:
    """ "Space for name and date" is a line for each, and no box."""
    labels = lines_asked(words)
    if labels[1:] and all("field" in meanings("asking", label) for label in labels):
        yield 0, len(words), [Block("fields", items=tuple(Item(label=each) for each in labels))]


def _rooms(words: str) -> Found:
    """ "Big space for notes". A field without a label is a further line."""
    for found in (*_ROOM.finditer(words), *_ROOM_AFTER.finditer(words)):
        is_small = "blanks" in meanings("features", found[1]) or fold(found[1]) in ("name", "date")
        lines = (Item(label=found[1].strip()), *[Item()] * (0 if is_small else _ROOM_LINES - 1))
        yield *found.span(), [Block("fields", items=lines)]


def _blank(words: str) -> Found:
    """A sentence to complete. One that ends in its blank is the label of a line."""
    own = words.strip(_QUOTES)
    blanks = list(_BLANK.finditer(own))
    if len(blanks) == 1 and blanks[0].end() == len(own) and not re.search("[,:] .* _", own):
        label = own[: blanks[0].start()].rstrip(": ")
        yield 0, len(words), [Block("fields", items=(Item(label=label),))]
    elif blanks and fold(own).split()[0] in word_set("sentence_openers"):
        yield 0, len(words), [_to_complete(own)]
