"""Reads what a page is for: the name in "for my bakery Crumbs, this Saturday"."""

from anypage.rules.brief.sheet import DATA_FORMS, PRICED_FORMS, Sheet
from anypage.rules.brief.units import first_run
from anypage.rules.brief.wording import capitalise, name_case, person_case, unquote
from anypage.rules.text import Text

_LONGEST = 10  # words
_TOLD = "(?!{copula}){verb}$"
_OPENER = (
    "(?:{about} ?|{hosting} |(?-i:(?=[a-z@])){at} (?={name}$)"
    "|(?:{with}|{to}) (?={possessive}|{article})){1,2}(?:that )?"
)
_STOP = (
    "^{MONEY}|^{deal}|^{lineup}|: | (?:(?:{price_floor} |{for} |{price_link} )?{MONEY}|{deal}"
    "|(?<! on )(?<! about )(?:{sentence_link}|showing|{pronoun}|{lineup}|{led_by}"
    "|{announcing}|{aiming}|saying|reminding|telling|{for} ages) "
    "|{ask} (?:{article}|{indefinite}|it))"
)
#: Subjects with a comma inside: "our deli, Rye & Shine", "a night of wine, cheese and song".
SUBJECT_WITH_COMMA = (
    "(?:{about}|{hosting}) (?:{possessive}|{article}|{indefinite}) (?:{name}(?<='s) )?"
    "(?:(?-i:[a-z])\\S* ){0,3}"
    "(?:{owned}|{job}|{production}), {name}!*(?=$|,| {on} | {at} | {for} )"
    "|{hosting} [^,]{1,50}, {word} {and} (?:{word} ){1,2}(?:{on} |{at} )[^,]*"
)
_KIND_AND_NAME = (
    "(<kind>(?:{possessive}|{indefinite}) (?:{word} ){0,2}?{owned}),? (?:{called} )?"
    "(<name>(?!{minor} (?-i:[a-z])|{occasion}$|{owned}$).+)",
    "(<kind>.{0,60}?) ?{called} (<name>.+)",
    "(<kind>.{0,60}?) ?(<name>{QUOTED})",
    "(<kind>.{0,30}(?-i:(?=[a-z])){production}) {of} (<name>{name})",
    "(<kind>[^,]{1,40}), (<name>{name}!*)",
)
# Capitals tell a name from its kind, except in German.
_BY_CAPITALS = r"(<kind>{possessive}(?: (?!{name_joiner} )(?-i:[a-z])\S*){1,3}) (<name>{name}!*)"
_DETERMINER = (
    r"(?:{possessive}|{indefinite}(?! (?-i:[A-Z]))|(?-i:(?=[a-z]))(?:{article}|{indefinite}))"
    r" ?(?<!\w)"
)
_AUDIENCE = "(?:{article}|{possessive}) (<audience>{word}) {concerning} (<matter>{possessive} .+)"
_OWNER_AND_MATTER = (
    "(?:{article} )?(<owner>{name}) {concerning} (<matter>.+)",
    "(<matter>.+?) (?:{for}|{at}|from) (?:{article} )?"
    "(?=.*(?:{organisation}|{venue})$)(<owner>{name})",
)
_NAME_AND_TAIL = (
    r"(.+?) (\(.{3,}\))",
    "((?:{article}|{possessive}) (?:{word} ){1,2}{QUOTED}) (.+)",
    r"(?!{free})((?:{article} |{possessive} )?+\S+ (?!{with}).+?) ({with} .+)",
)
_SENDER = r"from (?-i:the )?(<sender>(?={capitalised})[^\ue001-\ue00c]{2,50}?)(<use> {shown})?"


def read_subject(clause: Text, sheet: Sheet) -> list[Text] | None:
    """Note the subject, and return the rest of the clause; None if it names nothing."""
    if "topic" in sheet.head and (sent := clause.fullmatch(_SENDER)):
        sheet.set_head("brand", sent["sender"].raw)  # "thank you card from Moss & Fern"
        sheet.cues.append(sent["use"].raw)
        return []
    if "topic" in sheet.head and clause.fullmatch("{for} {article} {time_span}"):
        sheet.head["topic"] += f" {clause.raw}"
        return []
    opener = clause.match(_OPENER)
    words = opener.after if opener else clause
    is_priced = sheet.form in PRICED_FORMS and words.search(r"{MONEY}|{number}$")
    if sheet.is_titled or (is_priced and not opener):
        return None
    address = words.match("{ADDRESS}") if sheet.form == "listing" else None
    end = address.found.end() if address else _subject_end(words, sheet)
    subject, rest = words[:end].drop_end("{happening}|{copula}").trim(), words[end:].trim()
    if not 0 < subject.word_count <= _LONGEST or not (
        opener or _stands_alone(subject, rest, sheet)
    ):
        return None
    sheet.cues.append(opener[0].raw if opener else "")
    subject, more = _without_tail(subject, sheet)
    note_subject(subject, sheet)
    return [more, rest]


def _stands_alone(subject: Text, rest: Text, sheet: Sheet) -> bool:
    """Whether words that no "for" introduces can be a title: no sentence, no label, no detail."""
    if subject.search("{verb} |^{pronoun} ") and not subject.fullmatch("{name}"):
        return False
    if sheet.rows or (rest and subject.fullmatch("{known_label}(?: {minor})?")):
        return False
    if sheet.form in ("certificate", "card", "resume") and subject.search(
        " {for} |^{known_label} "
    ):
        return False  # no person's name
    return not ("topic" in sheet.head and sheet.category.name == "lost pet poster")


def _subject_end(words: Text, sheet: Sheet) -> int:
    """Where the dates, prices and further clauses of a run-on begin."""
    if words.fullmatch("{capitalised} {at} {article} {capitalised}"):
        return len(words)  # "Night at the Museum"
    if sheet.form in PRICED_FORMS and (house := words.match("(?=(?-i:[A-Z]))(?={at} ){name}")):
        return house.found.end()  # "Chez Odile"
    day = words.match(r"(?!{known_label}){capitalised} {DATE}(?=$|!| {at} )")
    if day and day[0].raw.istitle() and day[0].raw.replace(" ", "", 1).isalpha():
        return day.found.end()  # "Trivia Tuesdays"
    weekly = words.match("(?=\\S+ \\S+ ){name} ({DATE})(?=$|!| {at} )")
    if weekly and weekly[1].raw.isalpha() and weekly[1].raw.endswith("DAYS"):
        return weekly.found.end()  # "OPEN MIC MONDAYS"
    run = first_run(words)
    has_venue = sheet.form not in (*DATA_FORMS, "cover", "listing")
    ends = [run[0].start] if run and (has_venue or run[0].kind != "place") else []
    # An amount after a verb is part of the news: "Fernway has raised $12M".
    stops = (s for s in words.finditer(_STOP) if not (s[0].has("MONEY") and s.before.search(_TOLD)))
    if stop := next(stops, None):
        ends.append(stop.found.start())
    end = min(ends, default=len(words))
    label = words[:end].search("(?<= ){logistic_label}(?: {minor})? ?$") if ends else None
    return label.found.start() if label else end


def _without_tail(subject: Text, sheet: Sheet) -> tuple[Text, Text]:
    """The subject, and what follows its name: "(BIO 342)", "with the Grant Quintet"."""
    hit = next(filter(None, map(subject.fullmatch, _OWNER_AND_MATTER)), None)
    if hit and sheet.form in (*DATA_FORMS, "social", "brochure"):
        sheet.set_head("brand", hit["owner"].raw)
        return hit["matter"], subject[:0]
    if sheet.form in DATA_FORMS and (hit := subject.fullmatch(_AUDIENCE)):
        sheet.set_head("kicker", hit["audience"].raw)
        return hit["matter"], subject[:0]
    hit = next(filter(None, map(subject.fullmatch, _NAME_AND_TAIL)), None)
    return (hit[1], hit[2]) if hit else (subject, subject[:0])


def note_subject(subject: Text, sheet: Sheet) -> None:
    """Note the name in a subject, and its kind unless that only says whose it is."""
    if staged := subject.fullmatch("(?:{article} )?(<by>{name}) ({production}) (<name>{name})"):
        sheet.set_head("brand", staged["by"].raw)  # "the Lumen Planetarium show Deep Space"
        sheet.cues.append(staged[2].raw)
        subject = staged["name"]
    patterns = _KIND_AND_NAME if sheet.lexicon.lang == "de" else (*_KIND_AND_NAME, _BY_CAPITALS)
    hit = next(filter(None, map(subject.fullmatch, patterns)), None)
    name = hit["name"] if hit else subject.drop_start(_DETERMINER) or subject
    kind = hit["kind"].drop_start("{possessive}|{article}|{indefinite}") if hit else subject[:0]
    if kind.fullmatch("{owned}"):
        sheet.cues.append(kind.raw)
    elif hit and kind:  # "Our school's" needs both words
        sheet.set_head("kicker", (hit["kind"] if kind.search("'s$") else kind).raw)
    if name.fullmatch("{owned}") and "topic" in sheet.head and subject.match("{possessive}"):
        sheet.cues.append(name.raw)  # "a menu for my cafe" names nothing
    elif sheet.form == "sign" and "topic" in sheet.head and name.raw.islower():
        sheet.set_head("kicker", name.raw)  # "out of order sign for the lift"
    else:
        sheet.set_head("subject", _title_words(name, sheet))
        sheet.is_subject_generic = name.raw.islower()


def _title_words(name: Text, sheet: Sheet) -> str:
    if name.has("QUOTED"):
        return unquote(name)
    if sheet.form in ("card", "resume", "certificate") and name.raw.islower():
        return person_case(name)
    is_phrase = name.word_count > 6 or sheet.form in DATA_FORMS or name.search("{verb}|{pronoun} ")
    return capitalise(name.raw) if is_phrase else name_case(name)
