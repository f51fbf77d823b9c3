"""Reads the request itself ("can you do a cute flyer for") and the subject that follows it."""

from typing import NamedTuple

from anypage.engines.reading.brief.asides import is_design_only
from anypage.engines.reading.brief.logistics import first_run
from anypage.engines.reading.brief.sheet import DATA_FORMS, PRICED_FORMS, Sheet
from anypage.engines.reading.brief.wording import capitalise, name_case, person_case, unquote
from anypage.engines.reading.category import mentions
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
_LONGEST_SUBJECT = 9  # words


class Request(NamedTuple):
    """A sentence that asks for a page: lead, "I need a", descriptor, name, rest."""

    category: Category | None
    lead: Text
    asking: Text
    descriptor: Text
    name: Text
    rest: Text


def find_request(sentence: Text, *, is_first: bool) -> Request | None:
    """The request in a sentence. Only the first sentence may do without a verb of asking."""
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
        if is_first and category and _is_descriptor(before) and (is_followed or is_plain):
            if not before.search("[,:;]|{DATE} |{about} "):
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
    rest = request.rest.drop_start("{page}")
    if wish := rest.match(
        "(?:(?:{in} |{and} )?(?:{mood}|{size}|{landscape}) ?)+(?={about}|[,:]|$)"
    ):
        sheet.asides.append(wish[0].raw)
        rest = wish.after
    if source := rest.match("{source}(?:[:.]|$)"):
        sheet.cues.append(source[0].raw)
        rest = source.after
    _note_kind(descriptor, request, sheet)
    sheet.subject_chances = 0 if sheet.is_titled else 2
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


def read_subject(clause: Text, sheet: Sheet) -> list[Text] | None:
    """Note what the page is for, and return the rest of the clause; None if it names nothing."""
    opener = clause.match("(?:{about} ?|{hosting} ){1,2}")
    words = opener.after if opener else clause
    if not opener and sheet.form in PRICED_FORMS and words.search(r"{MONEY}|{number}$"):
        return None
    if sheet.form == "listing" and words.fullmatch("{ADDRESS}"):
        sheet.set_head("subject", name_case(words))
        return []
    end = _subject_end(words)
    subject, rest = words[:end].drop_end("{happening}|{copula}").trim(), words[end:].trim()
    is_sentence = subject.search("{verb} |^{pronoun} ") and not subject.fullmatch("{name}")
    if not subject or subject.word_count > _LONGEST_SUBJECT or (is_sentence and not opener):
        return None
    if not opener and rest and subject.fullmatch("{known_label}(?: {minor})?"):
        return None
    sheet.cues.append(opener[0].raw if opener else "")
    return [part for part in (*_note_subject(subject, sheet), rest) if part]


def _subject_end(words: Text) -> int:
    """Where the dates, prices and further clauses of a run-on begin."""
    ends = [run[0].start] if (run := first_run(words)) else []
    stops = (
        r" (?:(?:{price_floor} |{for} )?{MONEY}|{deal}|{sentence_link} |{pronoun} |{lineup} |{ask} |saying )"
        r"|^{MONEY}|^{deal}|: "
    )
    if stop := words.search(stops):
        ends.append(stop.found.start())
    end = min(ends, default=len(words))
    if (
        ends
        and words[:end].fullmatch("{capitalised} ?")
        and words.fullmatch("{capitalised} {at} {article} {capitalised}")
    ):
        return len(words)  # "Night at the Museum"
    label = words[:end].search("(?<= ){logistic_label}(?: {minor})? ?$") if ends else None
    return label.found.start() if label else end


def _note_subject(subject: Text, sheet: Sheet) -> list[Text]:
    """Find the name in "my bakery Crumbs", "a gala called X" or "X with the Y Quintet"."""
    left: list[Text] = []
    if hit := subject.fullmatch("(<owner>{name}) {concerning} (<matter>.+)"):
        if sheet.form in (*DATA_FORMS, "social", "brochure"):
            sheet.set_head("title", capitalise(hit["matter"].raw))
            subject = hit["owner"]
    if hit := subject.fullmatch(
        r"(<name>.+?) (<more>\(.+\))|(<name_>\S+ (?!{with}).+?) (<more_>{with} .+)"
    ):
        if not subject.match(r"{article} \S+ {with}"):
            subject, more = hit["name"] or hit["name_"], hit["more"] or hit["more_"]
            left.append(more)
    described = subject.fullmatch(
        "(?:{possessive}|{indefinite}) (<kind>(?:{word} ){0,2}?{owned}) (?:{called} )?(<name>(?!{minor} (?-i:[a-z])|{occasion}$).+)"
    ) or subject.fullmatch("(<kind>.{0,60}?) ?(?:{called} (<name>.+)|(<name_>{QUOTED}))")
    if not described and sheet.lexicon.lang != "de":
        described = subject.fullmatch(
            "(<kind>{possessive}(?: (?-i:[a-z])\\S*){1,3}(?<! of)(?<! de)) (<name>{name})"
        )
    if described:
        kind = described["kind"].drop_start("{possessive}|{article}|{indefinite}")
        subject = described["name"] or described["name_"]
        if kind.fullmatch("{owned}"):
            sheet.cues.append(described["kind"].raw)
        elif kind:
            sheet.set_head("kicker", kind.raw)
    else:
        subject = subject.drop_start(
            "(?:{possessive}|{indefinite}|(?-i:(?=[a-z])){article}) ?(?<!\\w)"
        )
    sheet.set_head("subject", _title_words(subject, sheet))
    sheet.subject_chances = 0
    return left


def _title_words(subject: Text, sheet: Sheet) -> str:
    if subject.has("QUOTED"):
        return unquote(subject)
    if sheet.form in ("card", "resume", "certificate") and subject.raw.islower():
        return person_case(subject)
    is_phrase = subject.word_count > 6 or sheet.form in DATA_FORMS
    return capitalise(subject.raw) if is_phrase else name_case(subject)
