"""Reads the request itself: "can you do a cute A5 flyer"."""

from typing import NamedTuple

from anypage.engines.reading.brief.asides import is_design_only
from anypage.engines.reading.brief.sheet import DATA_FORMS, PRICED_FORMS, Sheet
from anypage.engines.reading.brief.wording import capitalise
from anypage.engines.reading.category import mentions
from anypage.engines.reading.entities import mark
from anypage.engines.reading.text import Text
from anypage.resources.catalog.categories import Category

#: Forms whose pages say what they are: "Dinner menu", "Invoice".
_SELF_NAMING = (*PRICED_FORMS, "certificate", "schedule", "planner", "form")
_SELF_NAMING_CATEGORIES = ("gift voucher", "save the date", "raffle ticket", "memo", "loyalty card")
_ASKING = "(?:(?:{greeting}|{ask})[ ,!]*){1,5}"
_FOLLOWER = (
    r"$|[,:;(.!?#\d-]|{about}|{since}|{to}|{by}|{with}|{in}|{called}|{entity}|{FIELD}|{thanks}"
    "|{sentence_link}|saying|{page}|{source}|{size}|{mood}|{placement}"
)


class Request(NamedTuple):
    """A sentence that asks for a page: lead, "I need a", descriptor, name, rest."""

    category: Category | None
    lead: Text
    asking: Text
    descriptor: Text
    name: Text
    rest: Text


def find_request(sentence: Text, *, is_first: bool) -> Request | None:
    """The request in a sentence. Past the first, it needs a verb of asking or little else."""
    spans: list[tuple[Category | None, int, int]] = list(mentions(sentence.raw))
    spans += [(None, *hit.found.span()) for hit in sentence[:120].finditer("{page}")]
    for category, start, end in spans:
        before, rest = sentence[:start], sentence[end:].trim()
        if "\ue000" <= sentence.mask[start] <= "\uf8ff" or not sentence.raw[start:end].strip():
            continue
        is_followed = bool(sentence[end:].match(f" ?(?:{_FOLLOWER})"))
        if not is_followed and any(end < other <= end + 16 for _, other, _ in spans):
            continue  # "award ceremony invitation"
        name = sentence[start:end]
        asks = list(before.finditer(rf"(?:^|(?<=[,.!] )|{{and}} |{{so}} ){_ASKING}"))
        if asks and _is_descriptor(descriptor := asks[-1].after):
            return Request(category, asks[-1].before, asks[-1][0], descriptor, name, rest)
        is_plain = not before.trim() and not name.fullmatch("{doubtful_kind}")
        is_afterthought = (
            (  # "... birth announcement, soft blue"
                " " in name.mask or not name.fullmatch("{doubtful_kind}|{section}")
            )
            and sentence[end:].match("$|,")
            and (not before.drop_start("{indefinite}") or is_design_only(before))
        )
        if category and is_afterthought and not is_first:
            return Request(category, before[:0], before[:0], before.trim(), name, rest)
        if is_first and category and _is_descriptor(before) and (is_followed or is_plain):
            if not before.search("[,:;]|{DATE} |{for} |{concerning} "):
                return Request(category, before[:0], before[:0], before.trim(), name, rest)
    return None


def _is_descriptor(words: Text) -> bool:
    return words.word_count <= 7 and not words.search("{verb} |{pronoun} ")


def read_request(request: Request, sheet: Sheet) -> Text:
    """Note what the request says about the page, and return the words after it."""
    sheet.cues += [request.asking.raw, request.name.raw]
    descriptor = request.descriptor.drop_start(
        "{indefinite}|{possessive}|(?-i:the)|(?-i:[oO]ne) (?!page)"
    )
    sheet.cues.append(request.descriptor.raw.removesuffix(descriptor.raw))
    while descriptor and (wish := descriptor.match(_wish_pattern(descriptor))):
        sheet.asides.append(wish[0].raw)
        descriptor = wish.after.drop_start("{and}|{degree}")
    rest = request.rest.drop_start(
        "{page}|[!?]+|{please}|(?:{for}|{on}) {platform}(?=$|[,:.]| {about})"
    )
    sheet.cues.append(request.rest.raw.removesuffix(rest.raw))
    if sheet.form == "certificate" and (
        merit := rest.match(r"{of} \w+(?=$|[,:]| {for}| {since}| {to})")
    ):
        name = mark(f"{request.name.raw} {merit[0].raw}", sheet.lexicon)
        request, rest = request._replace(name=name), merit.after
    if wish := rest.match(
        "(?:(?:{in} |{and} )?(?:{mood}|{size}|{landscape}) ?)+(?={about}|[,:]|$)"
    ):
        sheet.asides.append(wish[0].raw)
        rest = wish.after
    if source := rest.match("{source}(?:[:.]|$)"):
        sheet.cues.append(source[0].raw)
        rest = source.after
    _note_kind(descriptor, request, sheet)
    return rest


def _wish_pattern(descriptor: Text) -> str:
    if is_design_only(descriptor):
        return ".+"
    return "(?!{doubtful_mood})(?:{mood}(?! (?-i:[A-Z]))|{size}|{landscape})(?:[ -]{design_noun})?"


def _note_kind(descriptor: Text, request: Request, sheet: Sheet) -> None:
    """ "Autumn dinner menu" is printed, "bake sale flyer" gives a topic, "board slide" nothing."""
    name = request.name
    is_owner = descriptor.fullmatch("{name}(?: {owned})?") and (
        descriptor.word_count > 1 or request.asking or descriptor.search("'s$")
    )
    if is_owner and sheet.lexicon.lang == "en" and not request.rest.match("{for}"):
        sheet.set_head("subject", descriptor.raw)
        descriptor = descriptor[:0]
    if sheet.form in _SELF_NAMING or sheet.category.name in _SELF_NAMING_CATEGORIES:
        if request.category:
            sheet.set_head("topic", capitalise(f"{descriptor.raw} {name.raw}".strip()))
            return
    qualifier = name[: max(name.mask.rfind(" "), 0)].drop_start("{generic_topic}")
    if sheet.form not in ("poster", "invitation", "listing", "sign") or sheet.lexicon.lang != "en":
        qualifier = qualifier[:0]
    topic = f"{descriptor.drop_start('{generic_topic}').raw} {qualifier.raw}".strip()
    if topic and sheet.form in (*DATA_FORMS, "card", "resume") and request.rest.match("{about}"):
        sheet.asides.append(topic)
    elif topic:
        sheet.set_head("topic", capitalise(topic))
    sheet.cues.append(" ".join(hit[0].raw for hit in descriptor.finditer("{generic_topic}")))
