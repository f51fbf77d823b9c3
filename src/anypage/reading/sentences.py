"""The sentences of a brief that runs on: which are talk, which stay whole, which go on the back."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from msgspec.structs import replace

from anypage.reading.context import Context
from anypage.reading.records import LONGEST_HEADLINE, STOP, bridges
from anypage.reading.recutting import recut, within
from anypage.reading.tagger.labels import PRINTED, Span
from anypage.reading.values import values_in
from anypage.reading.words import fold, meaning, meanings, other_words, word_set

Stretch = tuple[int, int]

_END = re.compile(r"[.!?]+[\"”]?(?=\s|$)|[\n。！？]")
_CLAUSE = re.compile(r"[^\s,.;!?](?:[^,.;!?\n]|[.,](?=\w))*")
_SEAM = re.compile(r"(?:,| and| then) (?=on )")
_WORDY = ("text", "note")
_FACTS = ("date", "time", "place", "price", "value")
_LEAD = re.compile(r"((?:[^\W\d][\w'’]* ){1,3})(?:is|are) ")
_NAME = re.compile(r"(?:(\w+)[,!.]? +|[.!?]\s+|\n)(?:[-–—] ?)?(\w+(?: \w+)?)(?: x+)?\.?$")
_QUOTED_BY = re.compile(r"[\"”] ?[-–—] ?$")
_WHO = re.compile(r"(?i)who it(?:['’]?s| is) (?=\w)")  # before "to" or "from"
_CHATTY = 5  # unprinted words, which make a brief a message that someone would sign
_FIRST_NAME = re.compile(r"\w{1,7}[^\Ws]")  # longer words and plurals are more often firms
_PLEA = re.compile(r"\b(?:c(?:an|ould) (?:you|u|i)|please|pl[sz]|thanks?|sorry|i need|hi)\b", re.I)
# Pages that their sender signs.
_SIGNED_FORMS = ("letter", "certificate", "invitation")


def sentences_in(text: str, spans: Sequence[Span]) -> Iterator[Stretch]:
    """Each sentence without its stop. A span that holds several makes them one."""
    start = 0
    for left, right in [*(end.span() for end in _END.finditer(text)), (len(text), len(text))]:
        if any(span.end > right for span in within(spans, left, right)):
            continue
        if words := text[start:left].strip():
            first = text.index(words, start)
            yield first, first + len(words)
        start = right


def clauses_in(text: str) -> Iterator[Stretch]:
    """The stretches between commas and stops."""
    return (
        (found.start(), found.start() + len(found[0].rstrip())) for found in _CLAUSE.finditer(text)
    )


def is_chat(words: str) -> bool:
    """Whether unmarked words speak to us, and not to the page's reader."""
    own = re.findall(r"[\w']+", fold(words))
    opens = not (word_set("placing") | word_set("thanking")).isdisjoint(own[:1])
    return opens or word_set("asking").issuperset(own) or not word_set("chat").isdisjoint(own)


def without_talk(text: str, spans: Sequence[Span], context: Context) -> list[Span]:
    """The spans, less remarks on how and when the page is made, and the name of who asks."""
    kept = list(spans)
    for start, end in clauses_in(text):
        if not meaning("production", text[start:end]):
            continue
        own = within(kept, start, end)
        is_quoted = len(re.findall('["“”]', text[:start] + text[start])) % 2
        # "Need it by May?" and "if you need it by noon" speak to a customer.
        is_offered = text.startswith("?", end) and " I " not in text[start:end]
        is_offered = is_offered or "you need" in fold(text[start:end])
        is_own = all(span.role in (*_WORDY, "item", "label", "date", "time") for span in own)
        if is_own and not (is_quoted or is_offered):
            recut(text, kept, start, end, [])
    for n, span in enumerate(kept):
        if span.role in PRINTED and fold(text[span.start : span.end]) in ("logo", "our logo"):
            kept[n] = replace(span, role="picture")
        elif n and span.role == "brand" and _QUOTED_BY.search(text, 0, span.start):
            kept[n] = replace(span, role="sub") if kept[n - 1].role == "title" else span
        elif span.role == "field" and (asked := _WHO.match(text, span.start, span.end)):
            kept[n] = replace(span, start=asked.end())
    for start, end in list(sentences_in(text, kept)):
        fields = [span for span in within(kept, start, end) if span.role == "field"]
        if fields and text[fields[0].start : fields[0].end].lower().startswith("our "):
            kept = [span for span in kept if span not in fields]  # "our address" is no blank
    is_signed = context.form in _SIGNED_FORMS or context.category.endswith((" card", " tag"))
    return kept if is_signed else _unsigned(text, kept)


def _unsigned(text: str, spans: list[Span]) -> list[Span]:
    """A name after thanks is the asker's, and so is a lone one that ends a plea for help."""
    found = _NAME.search(text, max(len(text) - 60, 0))
    if not found or not found[2].istitle() or found[2] in text[: found.start(2)]:
        return spans
    before = [span for span in spans if span.start < found.start(2)]
    named = spans[len(before) :]
    if len(before) < 2 or before[-1].end > found.start(2) or any(s.role == "title" for s in named):
        return spans
    if found[1] and fold(found[1]) in word_set("thanking"):
        return [span for span in before if span.start < found.start()]
    edges = [0, *(edge for span in before for edge in (span.start, span.end)), found.start(2)]
    talk = " ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
    is_chatty = re.search(r"[-–—] ?$", talk) or meaning("production", talk) or _PLEA.search(talk)
    is_wordy = len(re.findall(r"\w+", talk)) >= _CHATTY
    is_apart = STOP.search(text, before[-1].end - 1, found.start(2))
    is_name = [span.role for span in named] in (["brand"], ["value"]) and bool(
        _FIRST_NAME.fullmatch(found[2])
    )
    return before if is_name and is_apart and (is_chatty or is_wordy) else spans


def with_sentences_whole(text: str, spans: Sequence[Span], context: Context) -> list[Span]:
    """The spans, with one for each statement that the tagger cut into a text and its values.

    The page's own date and place stay facts, to be set large, unless it is a sign.
    """
    spans = _without_small_print(text, spans) if context.form == "sign" else spans
    whole = list(spans)
    firsts = (next((s for s in spans if s.role == role), None) for role in ("date", "place"))
    main = [span for span in firsts if span and context.form != "sign"]
    for start, end in sentences_in(text, spans):
        own = within(spans, start, end)
        roles = [span.role for span in own]
        gap = text[own[0].end : own[1].start] if own[1:] else ""
        if roles == ["offer", "title"] and gap == " at " and own[0].end - start <= LONGEST_HEADLINE:
            recut(
                text,
                whole,
                start,
                end,
                [replace(own[0], role="title"), Span("sub", own[0].end + 1, own[1].end)],
            )
        printed = [*dropwhile(lambda span: span.role not in PRINTED, own)]
        if _is_one_headline(text, printed):
            title = next(span for span in printed if span.role == "title")
            title = replace(title, start=printed[0].start, end=printed[-1].end)
            recut(text, whole, title.start, title.end, [title])
            continue
        if roles == ["text", "contact"] and re.fullmatch(r", (?:[a-z]+ )?", gap):
            label = replace(own[0], role="label", end=own[0].end + len(gap.rstrip(", ")))
            recut(text, whole, start, end, [label, replace(own[1], joined=True)])  # "..., call 555"
        if roles == ["title", "date"] and context.form == "sign" and re.fullmatch(r", \w+ ", gap):
            recut(text, whole, own[0].end, end, [Span("sub", own[0].end + 2, own[1].end)])
        if roles[:1] != ["text"] or own[0].joined or roles[1:] == ["contact"]:
            continue
        run = [own[0]]
        for span in own[1:]:
            if span in main or not _goes_on(text, run, span):
                break
            run.append(span)
        first = own[0].start
        lead = _LEAD.fullmatch(text, start, first)
        if lead and context.form == "sign" and text[first].islower() and not is_chat(lead[1]):
            first = start  # "Returns box is" "open 24 hours"
        rest = [span for span in own[len(run) :][:1] if span.role != "title"]
        is_cut = any(span.joined or text[run[-1].end : span.start] == " " for span in rest)
        last = own[0] if is_cut else run[-1]
        recut(text, whole, first, last.end, [replace(own[0], start=first, end=last.end)])
    return whole


def _is_one_headline(text: str, own: Sequence[Span]) -> bool:
    """Whether a title was cut from the middle of a short sentence, or lacks only its last word."""
    roles = [span.role for span in own]
    if roles == ["text", "title", "text"]:
        words = text[own[0].start : own[-1].end]
        is_plain = len(words) <= LONGEST_HEADLINE and not re.search(r"[,:;\"“(]| [-–] ", words)
        return is_plain and text[own[1].start].islower()
    rest = text[own[-2].end : own[-1].end] if roles[-2:] == ["title", "offer"] else ""
    return len(own) == 2 and rest in (" now", " today")


def _without_small_print(text: str, spans: Sequence[Span]) -> list[Span]:
    """On a sign every sentence is to be read from afar, but for those asked to be small."""
    return [
        replace(span, role="text")
        if span.role == "note" and not span.joined and text.endswith(". ", 0, span.start)
        else span
        for span in spans
    ]


def _goes_on(text: str, run: list[Span], span: Span) -> bool:
    gap = text[run[-1].end : span.start]
    if span.role not in (*_WORDY, *_FACTS) or not bridges(gap) or re.search(r"[^\w ,']", gap):
        return False
    if gap.strip(" ,"):
        talk = (word_set("placing") | word_set("chat")) - {"and", "not", "no", "but"}
        return talk.isdisjoint(fold(gap).split())
    is_lower = text[span.start].islower()
    if "," in gap:
        return span.role in _WORDY and is_lower and run[-1].role in _FACTS
    # After a bare space, only a sentence that the writer also ended is sure to go on.
    is_ended = text.startswith((".", ",", "!"), span.end)
    is_verb = is_lower and text[run[-1].start : run[-1].end].split()[-1].istitle()  # after a name
    return text[run[0].start].isupper() and (is_ended or is_verb)


def with_back(text: str, spans: Sequence[Span]) -> tuple[list[Span], list[Stretch]]:
    """The spans without the words that name a side, and the stretches that are for the back.

    "On the back" turns the page over for the words after it. After its words, it moves only them.
    """
    kept, back, is_turned = list(spans), [], False
    for start, end in sentences_in(text, spans):
        seams = (seam.end() for seam in _SEAM.finditer(text, start, end))
        sides = ((at, *_side_at(text, at, end, spans)) for at in (start, *seams))
        start, side, stop = next((each for each in sides if each[1]), (start, "", start))
        if side:
            recut(text, kept, start, stop, [])
            kept = [
                replace(s, joined=False) if s in within(kept, stop, end)[:1] else s for s in kept
            ]
            is_turned = side == "back"
        if is_turned:
            back.append((start, end))
            continue
        for left, right in clauses_in(text[start:end]):
            unprinted = text[start + left : start + right]
            for span in within(spans, start + left, start + right):
                if span.role in PRINTED:
                    unprinted = unprinted.replace(text[span.start : span.end], "|")
            if re.search(r"\bof\b", unprinted) is None and meaning("places", unprinted) == "back":
                # "Terms on the back: ..." brings in its words, and "QR on the back" has none.
                is_drawn = {"qr", "photo"}.intersection(meanings("features", unprinted))
                is_turned = not is_drawn and not re.search(r"\|[^|]*\bback", unprinted)
                is_turned = is_turned and any(
                    s.role in PRINTED for s in within(spans, start + left, end)
                )
                back.append((start + left, end if is_turned else start + right))
                if is_turned:
                    break
    if any("qr" in meanings("features", text[start:end]) for start, end in back):
        links = [(start, end) for kind, start, end in values_in(text) if kind == "link"]
        back += [] if any(is_in(back, start) for start, _ in links) else links[:1]  # it follows one
    is_all = all(is_in(back, span.start) for span in kept if span.role in PRINTED)
    has_title = any(is_in(back, span.start) for span in kept if span.role == "title")
    is_headless = has_title and sum(span.role == "title" for span in kept) == 1
    return (list(spans), []) if not back or is_all or is_headless else (kept, back)


def _side_at(text: str, start: int, end: int, spans: Sequence[Span]) -> tuple[str, int]:
    """The side that a sentence opens by naming, and where its name ends."""
    for found in re.finditer(
        r"(:|,| -)\s*| (?:put|say|it says):? | ", text[start : min(end, start + 30)]
    ):
        name, stop = text[start : start + found.start()], start + found.end()
        side = (
            "" if other_words("sides", name) or re.search(r"\d", name) else meaning("sides", name)
        )
        is_apart = all(start <= s.start and s.end <= stop for s in within(spans, start, stop))
        is_named = found[1] == ":" or (" " in name and not text.startswith("of ", stop))
        if (
            side in ("front", "back")
            and is_named
            and (is_apart or found[1] == ":")
            and within(spans, stop, end)
        ):
            return side, stop
    return "", start


def is_in(stretches: Sequence[Stretch], offset: int) -> bool:
    """Whether one of the stretches holds the offset."""
    return any(start <= offset < end for start, end in stretches)
