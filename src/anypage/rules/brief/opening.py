"""Reads the request itself: "can you do a cute A5 flyer"."""

from typing import NamedTuple

from anypage.resources.catalog.categories import Category
from anypage.rules.brief.asides import is_design_only
from anypage.rules.brief.sheet import DATA_FORMS, PRICED_FORMS, Sheet
from anypage.rules.brief.wording import capitalise
from anypage.rules.category import mentions
from anypage.rules.text import Text

#: Pages that say what they are: "Dinner menu", "Invoice".
_SELF_NAMING_FORMS = (*PRICED_FORMS, "certificate", "schedule", "planner", "form")
_SELF_NAMING = (
    "gift voucher",
    "save the date",
    "raffle ticket",
    "memo",
    "loyalty card",
    "press release",
)
_ASKING = r"(?:^|(?<=[,.!] )|{and} |{so} )(?:(?:{greeting}|{ask})[ ,!]*){1,5}"
#: "Could I get a price board for": a request for a kind of page that the catalog lacks.
_UNKNOWN_KIND = _ASKING + r"{indefinite} (?:{word} ){0,2}?(<name>{word})(?= {for} )"
_FOLLOWER = (
    r" ?(?:$|[,:;(.!?#\d-]|{about}|{since}|{to}|{by}|{with}|{in}|{at}|{called}|{entity}|{FIELD}"
    "|{thanks}|{sentence_link}|saying|{telling}|{page}|{source}|{size}|{mood}|{placement})"
)
_LEADING_WISH = (
    "(?!{doubtful_mood})(?:{mood}(?! (?-i:[A-Z]))|{size}|{landscape}|{square}(?! (?-i:[A-Z])))"
    "(?:[ -]{design_noun})?"
)
_TRAILING_WISH = (
    "(?:(?:{in} |{and} )?(?:{mood}|{colour}|{size}|{landscape}) ?){1,4}(?={about}|[,:]|$)"
)
_EMPTY_WORDS = (
    "{page}|{use}|{shown}|[!?]+|{please}|"
    "(?:{for}|{on}) {platform}(?=$|[,:.]| {about})|{source}(?:[:.]|$)"
)


class Request(NamedTuple):
    """A sentence that asks for a page: lead, "I need", descriptor, name, rest."""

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
    if is_first and (unknown := sentence[:120].match(_UNKNOWN_KIND)):
        spans.append((None, *unknown.found.span("name")))
    for category, start, end in spans:
        before, name, after = sentence[:start], sentence[start:end], sentence[end:]
        is_followed = bool(after.match(_FOLLOWER))
        is_attribute = not is_followed and any(end < other <= end + 16 for _, other, _ in spans)
        is_prefix = after.raw.startswith("-") and after.match("-(?-i:[a-z])|-(?:up|in)\\b")
        if is_attribute or is_prefix or name.search("{entity}"):
            continue  # "award ceremony invitation", a word in a link, or half of "sign-up"
        asks = list(before.finditer(_ASKING))
        if asks and _is_descriptor(asks[-1].after):
            ask = asks[-1]
            return Request(category, ask.before, ask[0], ask.after, name, after.trim())
        opens = is_first and _opens_brief(before, name, is_followed)
        if category and (opens or _is_afterthought(before, name, after)):
            return Request(category, before[:0], before[:0], before.trim(), name, after.trim())
    return None


def _is_descriptor(words: Text) -> bool:
    """ "Bake sale" or "we're hiring", but not "advertise it on a"."""
    is_clause = words.search("(?!get well){verb} |{pronoun} |. {indefinite}$")
    return words.word_count <= 7 and bool(not is_clause or words.trim().fullmatch("{slogan}"))


def _opens_brief(before: Text, name: Text, is_followed: bool) -> bool:
    """ "Bake sale flyer for...", but not "Sign up by Friday"."""
    is_plain = not before.trim() and not name.fullmatch("{doubtful_kind}")
    is_phrase = bool(before.fullmatch("{slogan} ")) or (
        _is_descriptor(before) and not before.search("[,:;]|{DATE} |{for} |{concerning} ")
    )
    is_masthead = name.fullmatch("(?-i:(?=[A-Z])){doubtful_kind}") and before.match("(?-i:The) ")
    return is_phrase and (is_followed or is_plain) and not is_masthead


def _is_afterthought(before: Text, name: Text, after: Text) -> bool:
    """ "... Birth announcement, soft blue", or "... Post for Bella's Grooming"."""
    if before.drop_start("{indefinite}") and not is_design_only(before):
        return False
    is_doubtful = name.fullmatch("{doubtful_kind}|{section}")
    follower = "$|,| {for} | {telling}| {please}| {in} (?:{colour}|{mood})"
    return bool(after.match(" {for} {capitalised}" if is_doubtful else follower))


def read_request(request: Request, sheet: Sheet) -> Text:
    """Note what the request says about the page, and return the words after it."""
    name = request.name
    descriptor = request.descriptor.drop_start(
        "{indefinite}|{possessive}|(?-i:the)|(?-i:[oO]ne) (?!page)"
    )
    rest = request.rest.drop_start(_EMPTY_WORDS)
    sheet.cues += [request.asking.raw, name.raw, request.rest.raw.removesuffix(rest.raw)]
    sheet.cues.append(request.descriptor.raw.removesuffix(descriptor.raw))
    while wish := descriptor.match(".+" if is_design_only(descriptor) else _LEADING_WISH):
        sheet.asides.append(wish[0].raw)
        descriptor = wish.after.drop_start("{and}|{degree}")
    if wish := rest.match(_TRAILING_WISH):
        sheet.asides.append(wish[0].raw)
        rest = wish.after
    if sheet.form == "invoice" and request.asking.search("{to}$") and not descriptor and rest:
        return sheet.mark(f"to {rest.raw}")  # "I need to bill Acme for"
    merit = rest.match(r"{of} \w+(?=$|[,:]| {for}| {since}| {to})")
    if merit and sheet.form == "certificate":
        name, rest = sheet.mark(f"{name.raw} {merit[0].raw}"), merit.after
    if _names_owner(descriptor, request):
        sheet.set_head("subject", descriptor.raw)
        descriptor = descriptor[:0]
    _note_topic(descriptor, name, request, sheet)
    return rest


def _names_owner(descriptor: Text, request: Request) -> bool:
    """ "Joe's Diner menu". In other languages capitals prove nothing, or the name comes after."""
    is_name = descriptor.lexicon.lang == "en" and descriptor.fullmatch("{name}(?: {owned})?")
    is_proper = descriptor.word_count > 1 or request.asking or descriptor.search("'s$")
    return bool(is_name and is_proper) and not request.rest.match("{for}|(?=.* ){name}$")


def _note_topic(descriptor: Text, name: Text, request: Request, sheet: Sheet) -> None:
    """ "Autumn dinner menu" is printed, "bake sale flyer" gives a topic, "board slide" nothing."""
    if sheet.form in _SELF_NAMING_FORMS or sheet.category.name in _SELF_NAMING:
        is_named = request.category or not name.fullmatch("{page}")
        kind = f"{descriptor.raw} {name.raw if is_named else ''}".strip()
    else:
        qualifies = sheet.form in ("poster", "invitation", "listing", "sign")
        qualifier = name[: max(name.mask.rfind(" "), 0) * (qualifies and name.lexicon.lang == "en")]
        words = (part.drop_start("{generic_topic}").raw for part in (descriptor, qualifier))
        kind = " ".join(words).strip()
        sheet.cues += [hit[0].raw for hit in descriptor.finditer("{generic_topic}")]
        is_plain = sheet.form in (*DATA_FORMS, "card", "resume") and not any(mentions(kind))
        if kind and is_plain and request.rest.match("{about}"):
            sheet.asides.append(kind)
            return
    if kind:
        sheet.set_head("topic", capitalise(kind))
