"""A covering note or a round of feedback, as it was typed: what each clause asks for."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.addresses import identified, walk
from anypage.core.content import Content, Wishes, plain
from anypage.reading.amending.facts import is_left_undone
from anypage.reading.amending.notes import Amended, amended
from anypage.reading.feedback import REASON, TURN, without_feedback
from anypage.reading.reshaping import hides, with_chart, with_markers, without_columns
from anypage.reading.rewording import Rewording, reworded, rewordings_in
from anypage.reading.structure.documents import category_named_in
from anypage.reading.values import values_in
from anypage.reading.wishes import count_of, wanted, wishes_of, with_featured, with_qr
from anypage.reading.words import fold, meaning, meanings, other_words, word_set

_CLAUSES = re.compile(rf"[;!?\n()]|[,:](?!\d)|\.(?!\w)|{TURN}|^[-*•] ", re.I | re.M)
_OPENING = re.compile(r"^(?:and|also|oh) ", re.IGNORECASE)
_JOINS = re.compile(r"\s(?:and|with|&|\+)\s", re.IGNORECASE)
# Praise names what is there already, and "love" is also a style's word.
_PRAISE = re.compile(
    r"(?<!would )(?<!'d )\b(?:loves?|loved|liked|(?:i|we) like)\b.*", re.IGNORECASE
)
_BEFORE_A_LOOK = re.compile(r".*\b(?=(?:keep|make) it\b)|\b(?:would|'d) love\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=\w )[A-Z][a-z]+")  # "Mrs Brown", "the Green Room"
_AS_KIND = re.compile(
    r"\b(?:into(?: an?| some)?"
    r"|(?:(?:this|these|it)(?: up)?(?: as)?|make|need|do|want) (?:an?|some))"
    r" ((?:\S+ ?){1,4})",
    re.IGNORECASE,
)
_ABOUT_THE_WORDS = re.compile(
    r"\b(?:change|replace|swap|correct|should (?:say|read)|add|says|typo|spel[lt]\w*)\b", re.I
)
_AS_TYPED = re.compile(
    r"\b(?:exactly as|word for word|verbatim|(?:don'?t|do not) (?:change|alter|touch) (?:\w+ ){0,3}"
    r"(?:word\w*|text)|(?:keep|same) (?:the )?word(?:ing|s)(?: as| the same|$))",
    re.IGNORECASE,
)
# What is not named stays in any case.
_STAYING = re.compile(
    r"(?:[\w']+ ){0,4}(?:the same|unchanged|as (?:it )?is|as before)|(?:the )?rest is \w+|same \w+"
    r"|(?:leave|keep|don'?t \w+) (?:the rest|everything else|anything else)(?: alone)?",
    re.IGNORECASE,
)
# What any new page is given.
_GENERAL = re.compile(
    r"\b(?:(?P<logo>(?:our|the) logo on|(?:add|use|with|include) (?:our|the) logo|letterhead)"
    r"|(?P<design>tidy(?: \w+)? up|smarten|format(?: th| it)\w*|lay (?:this|it) out"
    r"|(?:look|it|this) (?:\w+ )?(?:nicer?|better|good|pretty|prettier|presentable|decent)))\b",
    re.IGNORECASE,
)
# A size chart or a reward chart is a table.
_CHART = re.compile(
    r"\b(?:(?:as|in|into|be|add|with)(?: an?)?(?: nice| simple)?"
    r"|bar|line|column|pie|donut) charts?\b"
    r"|\bchart (?:of |the |it\b|please)"
    r"|\bgraphs?\b|diagramm|\bgrafic[ao]\b|\bgraphique\b|\bas (?:a pie|bars)\b"
)
_LIMIT = re.compile(
    r"\b(?:at most|(?:no|not) (?:more|longer) than|max(?:imum)?(?: of)?|up to) \w+ (?:pages"
    r"|slides|sides)"
    r"|\w+ (?:page|slide|side)s?\b,? (?:max|at (?:the )?most|tops|or (?:less|fewer))",
    re.IGNORECASE,
)
_LONGEST_FACT = 60  # characters; a longer text is a sentence that only mentions one
_TURNS = ("landscape", "portrait")


class Clause(NamedTuple):
    """Some of a note's words, and what they ask for.

    `turn` is a way up, for whatever size the page has. `part` is a QR code, a chart or the like.
    """

    words: str
    wishes: Wishes = Wishes()
    turn: str = ""
    part: str = ""
    category: str = ""
    rewording: Rewording | None = None

    @property
    def asks(self) -> bool:
        return self != Clause(self.words)


def clauses_of(note: str, category: str) -> list[Clause]:
    """A note's clauses in order, without its greetings and thanks."""
    parts = (_OPENING.sub("", words.strip()) for words in _CLAUSES.split(note))
    clauses = [_read(words, category) for words in parts if words]
    clauses = [own for clause in clauses for own in _parted(clause, category)]
    return [clause for clause in clauses if clause.asks or not _is_courtesy(clause.words)]


def covering_note(note: str, content: Content, category: str) -> tuple[Amended, list[Clause]]:
    """The content with a note's changes to its facts and items, and the note's other clauses."""
    given, rest = rewordings_in(note)
    changed = amended(content, rest)
    worded = [Clause(each.asked, part="words", rewording=each) for each in given]
    clauses = clauses_of(changed.rest, category)
    unsized = (clause for clause in clauses if not clause.wishes.size)
    undone = [c for c in unsized if is_left_undone(changed.content, c.words)]
    whys = (f'"{c.words}" is not done: it is not clear what it replaces.' for c in undone)
    changed = changed._replace(unclear=[*changed.unclear, *whys])
    return changed, [
        *worded,
        *(clause for clause in clauses if clause.asks or clause not in undone),
    ]


def _parted(clause: Clause, category: str) -> list[Clause]:
    """A clause cut at its "and", unless that stands inside a wish, as in "black and white"."""
    parts = [_read(words.strip(), category) for words in _JOINS.split(clause.words)]
    apart = {device for part in parts for device in part.wishes.devices}
    is_one = clause.part in ("hide", "enlarge") and sum(part.asks for part in parts) < 2
    if is_one or not set(clause.wishes.devices) <= apart or not any(p.asks for p in parts):
        return [clause]
    return parts


def is_filler(words: str) -> bool:
    """Whether they say nothing by themselves, as "if you can" does."""
    return set(re.findall(r"[\w']+", fold(words))) <= word_set("wish_fillers")


def _is_courtesy(words: str) -> bool:
    """Whether they are a greeting, thanks, or a name that signs the note."""
    if _STAYING.fullmatch(words):
        return True
    idle = word_set("wish_fillers") | word_set("wish_courtesies")
    others = [word for word in re.findall(r"[\w'’]+", words) if fold(word) not in idle]
    is_signed = len(words.split()) <= len(others) + 2
    return not others or (
        is_signed and len(others) <= 2 and all(word.istitle() and word.isalpha() for word in others)
    )


def _read(words: str, category: str) -> Clause:
    plain_wishes = wishes_of((), (), [words], category, "en")
    look = _PRAISE.sub("", REASON.sub("", _BEFORE_A_LOOK.sub("", words)))
    wishes = wishes_of([look], [wanted(look)], [words], category, "en")
    features = meanings("features", wanted(words))
    devices = (
        *plain_wishes.devices,
        *(key for key in features if key.endswith(("column", "columns"))),
    )
    part = _part(words, features, bool(devices))
    if part == "design" and _is_about_the_look(look) and wishes.styles:
        part = ""  # "make it nice and elegant"
    if part or not _is_about_the_look(look) or (plain_wishes.devices and not wishes.colors):
        is_toned = not part and _is_about_the_look(look)
        wishes = replace(wishes, styles=plain_wishes.styles, colors=())
        wishes = replace(wishes, devices=wishes.devices if is_toned else plain_wishes.devices)
    elif not wishes.styles:  # "warmer" asks for what "warm" does
        stems = (re.sub(r"(?<=\w{3})i?er\b", ending, look) for ending in ("", "e", "y"))
        styles = (wishes_of([stem], (), (), category, "en").styles for stem in stems)
        wishes = replace(
            wishes, styles=next(filter(None, styles), ()) if not wishes.devices else ()
        )
    if "no-art" in meanings("features", words) or "tabs" in features:
        devices = (*devices, "tabs" if "tabs" in features else "no-art")
    size, turn = _size(words, category)
    devices = tuple(dict.fromkeys((*wishes.devices, *devices)))
    pages = wishes.pages or (
        2
        if re.search(r"(?i)\b(?:double|two|2)[- ]sided\b|\bboth sides\b|\bfront and back\b", words)
        else 0
    )
    pages = pages or bool(re.search(r"(?i)\b(?:one|single|1) (?:side|sheet|page)\b", words))
    pages = 0 if part == "page-limit" else pages
    wishes = replace(wishes, size=size, pages=int(pages), devices=devices)
    kind = _AS_KIND.search(words) or re.match(r"(?i)new ((?:\S+ ?){1,2})", words)
    named = category_named_in(REASON.sub("", kind[1])) if kind and not part else ""
    return Clause(words, wishes, turn, part, named)


def _part(words: str, features: list[str], has_device: bool) -> str:
    if {"chart", "bar", "line", "donut"} & set(features) and _CHART.search(fold(words)):
        return "chart"
    if most_pages(words):
        return "page-limit"
    if re.search(r"(?i)\bpage numbers\b|\bnumber the pages\b", wanted(words)) and not hides(words):
        return "page-numbers"
    if _AS_TYPED.search(words):
        return "as-typed"
    asking = wanted(REASON.sub("", words))
    if meaning("resized_facts", asking) and meanings("resizing", asking)[-1:] == ["large"]:
        return "enlarge"
    if "qr" in features and re.search(r"(?i)\bto the (?:left|right|top|bottom)\b", words):
        return ""  # it is there already, and cannot be moved
    named = (key for key in features if key in ("qr", "checklist", "numbered", "highlight"))
    if (part := next(named, "")) and not (part == "highlight" and has_device):
        return part
    if not has_device and (general := _GENERAL.search(wanted(words))):
        return general.lastgroup or ""
    is_hiding = hides(words) and not has_device and not _is_courtesy(words)
    return "hide" if is_hiding and "no-art" not in meanings("features", words) else ""


def most_pages(words: str) -> int:
    """The limit in "at most two pages" or "3 slides max"; else 0."""
    if re.search(r"(?i)\bstill\b.* (?:one|1|a single) sheet", words):
        return 2  # it may have had a back
    found = _LIMIT.search(words)
    return count_of("pages", "page", [found[0].replace("side", "page")]) if found else 0


def _is_about_the_look(words: str) -> bool:
    """Whether a colour or style in them is a wish, and not a word in a remark."""
    if _ABOUT_THE_WORDS.search(words) and not re.search(
        r"(?i)colou?r|style|look|background", words
    ):
        return False
    if any(meaning("colours", name) for name in _NAME.findall(words)) and not words.istitle():
        return False
    others = [
        word
        for word in other_words("colours", without_feedback(wanted(words)))
        if len(word) > 2 and word not in word_set("wish_fillers")
    ]
    unknown = [word for word in others if wishes_of([word], (), (), "", "en") == Wishes()]
    has_cue = re.search(
        r"(?i)\b(?:look|feel|style|colou?rs?|theme|vibe|background|more|keep it|make it)\b", words
    )
    is_noun = re.search(
        r"(?i)\b(?:the|our|my) (?!whole|look|feel|style|colou?r|background)\w", words
    )
    return len(unknown) <= (3 if has_cue else 1) and bool(has_cue or not is_noun)


def _size(words: str, category: str) -> tuple[str, str]:
    """The size that they name, or else the way up."""
    words = re.sub(
        r"(?i)\b(?:the|our|her|his|lead|main|top) (?:\w+ )?(?:story|stories|portrait|square)\b",
        lambda found: found[0] if re.search(r"(?i)insta|\big\b", found[0]) else "",
        wanted(words),
    )
    words = re.sub(r"(?i)\b(?:instead of|rather than|from) \w+", "", words)
    named = meanings("sizes", words)
    size = wishes_of([words], (), (), category, "en").size
    if len(named) == 1 and named[0] in _TURNS and not re.search(r"\d", words):
        return "", named[0]
    return size, ""


def to_enlarge(content: Content, clause: Clause) -> dict[str, str]:
    """The address of each fact that a clause wants larger, with what it is."""
    kinds = (
        meanings("resized_facts", REASON.sub("", clause.words)) if clause.part == "enlarge" else []
    )
    found = {"subtitle": "subtitle"} if "subtitle" in kinds and content.subtitle else {}
    kinds += ["time"] if "date" in kinds and not _facts(content, ["date"]) else []
    return found | _facts(content, kinds)


def _facts(content: Content, kinds: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for block in content.blocks:
        for item in walk(block.items):
            kind = item.kind or ("price" if block.role in ("priced", "plans", "offer") else "")
            if item.value and kind in kinds:
                found[f"{item.id}.value"] = kind
            elif block.role in ("paragraph", "offer", "facts", "contacts"):
                field = "value" if item.value else "text"
                text = plain(getattr(item, field))
                own = [str(kind) for kind, _, _ in values_in(text) if kind in kinds]
                if own and len(text) <= _LONGEST_FACT:
                    found[f"{item.id}.{field}"] = own[0]
    return found


def with_part(content: Content, clause: Clause) -> tuple[Content, str]:
    """The content with the part that a clause asks for, and what was done, if anything was."""
    words = clause.words
    if clause.rewording:
        return reworded(content, clause.rewording)
    if clause.part == "amended":
        return content, words
    if clause.part == "page-limit":
        return content, f"at most {most_pages(words)} pages"
    if clause.part == "page-numbers":
        return content, "page numbers"
    if clause.part == "as-typed":
        return content, "the words as typed"
    if clause.part == "hide":
        if "qr" in meanings("features", words):
            kept = tuple(block for block in content.blocks if block.role != "qr")
            return replace(content, blocks=kept), "no QR code"
        content, hidden = without_columns(content, words)
        return identified(content), " and ".join(f"no {name} column" for name in hidden)
    if clause.part == "chart":
        content = identified(with_chart(content, words))
        return content, "a chart" if any(b.role == "chart" for b in content.blocks) else ""
    if clause.part == "qr":
        on_back = meaning("sides", words) == "back"
        if not any(block.role == "qr" for block in content.blocks):
            content = identified(with_qr(content, on_back=on_back))
        codes = [b for b in content.blocks if b.role == "qr" and (b.place == "back" or not on_back)]
        return content, "a QR code" if codes else ""
    if clause.part == "highlight":
        marked = with_featured(content, words, "")
        before = {item.id for b in content.blocks for item in walk(b.items) if item.featured}
        items = [i for b in marked.blocks for i in walk(b.items) if i.featured]
        names = [
            plain(i.title or i.label or i.text or i.cells[0]) for i in items if i.id not in before
        ]
        return marked, f"{names[0][:40]} highlighted" if names else ""
    if clause.part in ("checklist", "numbered"):
        marked = with_markers(content, words, clause.part)
        done = "boxes to tick" if clause.part == "checklist" else "numbers on the list"
        return marked, done if marked != content else ""
    return content, ""
