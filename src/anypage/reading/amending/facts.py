"""A changed fact: "it's $105 not $95", "flat white is 3.60", "now runs until 4pm"."""

import re
from itertools import pairwise

from anypage.core.content import Content, plain
from anypage.reading.amending.places import (
    QUOTED,
    Done,
    Place,
    Unclear,
    lines_of,
    nearest,
    places_of,
    swapped,
    terms,
    unclear_between,
    unquoted,
    values_of,
)
from anypage.reading.corrections import Value, are_alike
from anypage.reading.words import fold, meaning, meanings, named_in, other_words

_CHANGE = r"\b(?:change|replace|swap|correct|update|amend|move)"
_PAIRS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<about>.*?)\bfrom (?P<old>{QUOTED}|.+?) to (?P<new>.+)",
        rf"{_CHANGE} (?P<old>{QUOTED}|.+?) (?:to|with|for) (?P<new>.+)",
        r"(?P<old>.+?) (?:should (?:be|say|read)|becomes|is now|needs to (?:be|say)|->|→"
        r"|(?:is|are|was|has been) replaced (?:by|with)) "
        r"(?P<new>.+)",
    )
)
_NOT = re.compile(r"(?P<new>.+?),? \(?(?:not|instead of|rather than) (?P<old>.+?)\)?", re.I)
_IS = (
    r"(?:\b(?:is|are|it'?s|it’s|that'?s|will be|should (?:be|say|read)|needs to be|to|now|put"
    r"|use|say"
    r"|says|make it)\b|[:=])"
)
_SET = re.compile(
    rf"(?P<about>.*?){_IS}(?: (?:now|actually|going to be|at|in|on))* (?P<new>.+)", re.I
)
_NEWS = re.compile(
    rf"{_CHANGE}[ds]?\b|\b(?:now|instead|actually|should (?:be|say|read)|go(?:es|ne|ing)? (?:up "
    r"|down )?to"
    r"|went up|put .+ (?:up|down) to|came back|postponed|put back|brought forward|new|wrong"
    r"|make (?:it|that|the))\b",
    re.IGNORECASE,
)
_STATED = re.compile(r"\b(?:is|are|it'?s|be|costs?|starts?|ends?|opens?|closes?|finishes)\b", re.I)
_NO_FACT = re.compile(
    r"\b(?:not|never|need(?:ed)? (?:it|this|them|these|by)|if)\b|n['’]t\b", re.IGNORECASE
)
_RELATIVE = re.compile(
    r"\b(?:up|down|up by|down by) #|# ?(?:%|more|less|extra|dearer|cheaper|off)\b", re.I
)
# Remarks on the writer's day or on the printing have figures too.
_OF_THE_JOB = re.compile(r"\b(?:I['’]m|I am|I['’]ll|today|tomorrow|copies|printers?)\b", re.I)
_RUNNING = re.compile(r"\b(?:open|runs?|running|finish\w*|clos\w+|ends?|go(?:es)? on)\b", re.I)
_ENDING = re.compile(r"\b(?:until|till?|ends?|finish\w*|clos\w+|end time)\b", re.IGNORECASE)
_STARTING = re.compile(r"\b(?:start\w*|opens?|begins?|from)\b", re.IGNORECASE)
_IDLE_END = re.compile(r"(?:[ ,]+(?:now|please|pls|instead|thanks|sorry|then|actually))+$", re.I)
_SIZE = re.compile(r"\b[Aa]\d\b|\d ?(?:x|by) ?\d|\d ?(?:mm|cm|pt|px|in|pages?|slides?|sides?)\b")
_NUMBER = re.compile(r"\d(?:[.,:]?\d)*")
_LINK = re.compile(r" ?(?:[-–—&]|to|and|till?|until)? ?", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)\d\d$")
_PERCENT = r"\d+(?:\.\d+)?%"
_DAY = r"(?:[A-Z][a-z]+ \d\d?|\d\d? [A-Z][a-z]+)"
_CLOSING = re.compile(r"(?i)(?:we|it)(?: now)? (?:closes?|ends?|runs? (?:until|to))(?: on)? (.+)")
_DEADLINE = re.compile(r"(?i)\bneed(?:ed)? (?:it|this|them|these|by)\b|\b(?:bigg|larg|small)er\b")
_REPLACING = re.compile(r"(?i)\b(?:replaced?|swap|renamed?|is now|should (?:say|read))\b")
_SAME_OPENING = 3  # words that show a quoted line to be a new form of one on the page
_LONGEST_NAME = 4  # words before a price that stands without a verb: "filter coffee 1.70"
_HALF_A_YEAR = 6  # months; a date that moves further may be in another year


def with_fact(content: Content, said: str) -> Done | None:
    """The content with the fact that a remark changes. Raises Unclear if several fit."""
    said = _IDLE_END.sub("", said)
    if _OF_THE_JOB.search(re.sub(QUOTED, "", said)):
        return None
    if _SIZE.search(said) and not re.search(QUOTED, said) and not _has_price(said):
        return None
    if (found := _NOT.fullmatch(said)) and (done := _denied(content, found["new"], found["old"])):
        return done
    for found in filter(None, (pattern.search(said) for pattern in _PAIRS)):
        about = found.groupdict().get("about", "")
        is_sure = bool(re.match(r"(?i)replace|swap", found[0]))
        if done := _paired(content, found["old"], found["new"], about, is_sure=is_sure):
            return done
    ways = (_with_year, _with_last_day, _with_percent, _stated, _with_rate, _named)
    return next(filter(None, (way(content, said) for way in ways)), None)


def is_left_undone(content: Content, said: str) -> bool:
    """Whether a remark that changed nothing has a fact that the page lacks, or replaces a name."""
    if _OF_THE_JOB.search(said) or _DEADLINE.search(said):
        return False
    known = {_key(place.words, content.lang) for place in places_of(content)}
    facts = (said[a:b] for sort, a, b in values_of(said, content.lang) if sort != "number")
    figures = re.findall(r"\b20\d\d\b(?! ?(?:x|px))|\d+(?:\.\d+)?%|\b\d+\.\d\d\b", said)
    names = re.findall(r"\b[A-Z][a-z]{2,}", said) if _REPLACING.search(said) else []
    return (
        any(_key(fact, content.lang) not in known for fact in facts if re.search(r"[\d@.]", fact))
        or any(not _with_words(content, figure) for figure in figures if not _SIZE.search(said))
        or any(_with_words(content, name) for name in names if terms(name))
    )


def with_only_date(content: Content, said: str) -> Done | None:
    """A whole date that opens a sentence by itself replaces a page's only date."""
    given = _spans(said, values_of(said, content.lang))
    if given != [Value("date", 0, len(said))] or not _YEAR.search(said):
        return None
    dates = [*dict.fromkeys(_whole_date(p) for p in places_of(content) if p.sort == "date")]
    is_alike = len(dates) == 1 and len(_NUMBER.findall(dates[0].words)) <= 2
    return swapped(content, [(dates[0], said)]) if is_alike else None


def _with_rate(content: Content, said: str) -> Done | None:
    """ "$30 a head" replaces the one price that the same words follow."""
    given = values_of(said, content.lang)
    if len(given) != 1 or given[0].sort != "price" or given[0].start:
        return None
    new, unit = said[: given[0].end], said[given[0].end :]
    prices = (p for p in places_of(content) if p.sort == "price" and terms(unit))
    same = [p for p in prices if re.match(rf"(?i){re.escape(unit)}\b", p.line.text[p.end :])]
    return swapped(content, [(same[0], new)]) if len(same) == 1 else None


def _with_percent(content: Content, said: str) -> Done | None:
    """ "The shop discount is 15% now" replaces the only percentage, if its line is of the shop."""
    found = re.fullmatch(rf"(?i)(\D+) (?:is|are)(?: now)? ({_PERCENT})(?: off)?", said)
    places = [Place(n, *m.span()) for n in lines_of(content) for m in re.finditer(_PERCENT, n.text)]
    if not found or len(places) != 1 or _NO_FACT.search(said):
        return None
    words, line = terms(found[1]), places[0].line
    own = terms(f"{line.name} {line.text}") | ({"discount"} if "% off" in line.text else set())
    return swapped(content, [(places[0], found[2])]) if words and words <= own else None


def _with_last_day(content: Content, said: str) -> Done | None:
    """ "We close October 3" replaces the end of the page's only run of dates."""
    found = _CLOSING.fullmatch(said)
    if not found or not re.fullmatch(_DAY, found[1]) or not named_in("months", found[1], "en"):
        return None
    runs = (
        Place(line, *run.span(2), "date")
        for line in lines_of(content)
        for run in re.finditer(rf"({_DAY}) ?(?:[-–—]|to) ?({_DAY})\b", line.text)
        if all(named_in("months", day, "en") for day in run.groups())
    )
    if len(ends := list(runs)) != 1:
        return None
    old, new = (named_in("months", day, "en")[0] for day in (ends[0].words, found[1]))
    return swapped(content, [(ends[0], found[1])]) if abs(old - new) < _HALF_A_YEAR else None


def _has_price(said: str) -> bool:
    return bool(re.search(r"\d[.,]\d\d\b", said)) or "price" in [
        v.sort for v in values_of(said, "en")
    ]


def _denied(content: Content, lead: str, old: str) -> Done | None:
    """ "It's $105 not $95": the new words end `lead`, and the rest says what they are about."""
    lead = _IDLE_END.sub("", lead)
    wrong = values_of(old, content.lang)
    alike = [v for v in values_of(lead, content.lang) if wrong and are_alike(v, wrong[0])]
    if alike:
        new = lead[alike[-1].start : alike[-1].end]
        return _paired(content, old[wrong[0].start : wrong[0].end], new, f"{lead} {old}")
    *about, new = re.split(rf"(?i){_IS} ", lead)
    if not about and not (re.fullmatch(QUOTED, new) or (new.istitle() and old.istitle())):
        return None
    if re.match(r"(?i)the ", old) and re.match(r"(?i)the ", new):
        old, new = old[4:], new[4:]
        # "The new hall" for "the van" would make "our rescue new hall".
        for place in _with_words(content, old) if " " in new and old.islower() else ():
            if re.search(r"(?i)\b(?:the|our|an?) \w+ $", place.line.text[: place.start]):
                raise Unclear(f"it could replace more than “{old}” in “{place.line.text[:60]}”")
    if new.lower() in ("me", "us", "myself") and _with_words(content, old):
        raise Unclear("it gives no name")
    return _paired(content, old, new, " ".join(about), is_sure=True)


def _paired(
    content: Content, old: str, new: str, about: str, *, is_sure: bool = False
) -> Done | None:
    """The content with `new` for `old`, if the page has that."""
    is_quoted = bool(re.fullmatch(QUOTED, old) or re.fullmatch(QUOTED, new))
    old, new = unquoted(old.strip()), unquoted(new.strip())
    wrong, right = values_of(old, content.lang), values_of(new, content.lang)
    if not is_quoted and len(wrong) == len(right) == 1 and are_alike(wrong[0], right[0]):
        value = old[wrong[0].start : wrong[0].end]
        if value == old or wrong[0].sort != "number":
            places = _with_value(content, value, wrong[0], right[0])
            if not places and wrong[0].sort == "number":
                places = _with_words(content, old)  # a year, inside a date
            if not places:
                raise Unclear(f"“{value}” is not on the page")
            best = _one_fact(nearest(places, terms(f"{about} {old}"))[0])
            meant = new[right[0].start : right[0].end]
            return swapped(content, ((place, _like(place, meant)) for place in best))
    if not is_quoted:
        is_look = not other_words("sizes", new) or not (
            other_words("colours", new) or (is_sure and other_words("colours", old))
        )
        is_look = is_look or not other_words("resized_facts", old)
        is_name = old[:1].isupper() and new[:1].isupper() and bool(wrong) == bool(right)
        if is_look or meaning("resizing", new) or not terms(old) or not (is_sure or is_name):
            return None
    places = _with_words(content, old) or _with_words(content, old.removeprefix("the "))
    if not places and is_quoted and re.search(r"(?i)\bline$", old):
        places = _opening_alike(content, new)
    if not places and is_quoted:
        raise Unclear(f"“{old}” is not on the page")
    # "Venue is now Town Hall" changes what the label stands for.
    places = [place for place in places if is_quoted or not _is_label(place)]
    if not is_quoted and old.istitle() and new.istitle() and len(new.split()) > len(old.split()):
        places = [_with_surname(place) for place in places]
    return swapped(content, ((place, new) for place in places)) if places else None


def _opening_alike(content: Content, new: str) -> list[Place]:
    """The one printed line that begins as `new` does."""
    opening = new.split()[:_SAME_OPENING]
    places = [
        Place(line, *found.span())
        for line in lines_of(content)
        for found in re.finditer(r"[^\n]+", line.text)
        if found[0].split()[:_SAME_OPENING] == opening and not re.search(r"[.!?] ", found[0])
    ]
    return places if len(places) == 1 else []


def _with_surname(place: Place) -> Place:
    """A whole name takes the place of a whole name, though only "Noel" is said."""
    surname = re.match(r" [A-Z][\w'’-]+", place.line.text[place.end :])
    return place._replace(end=place.end + len(surname[0])) if surname else place


def _is_label(place: Place) -> bool:
    is_whole = place.words == place.line.text and place.line.address.endswith(".label")
    return is_whole or place.line.text[place.end :].startswith(":")


def _with_words(content: Content, words: str) -> list[Place]:
    """Where the page has these words: as typed, or else in another case."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    pattern = rf"(?<!\w)(?<!\d[.,:]){spaced}(?!\w|[.,:]\d)"
    for flags in (re.NOFLAG, re.IGNORECASE):
        lines = lines_of(content)
        places = [Place(n, *m.span()) for n in lines for m in re.finditer(pattern, n.text, flags)]
        if places:
            break
    return places


def _with_value(content: Content, old: str, wrong: Value, right: Value) -> list[Place]:
    """Where the page has a value, in any spelling: "3" may be "3 pm" or "£3.00"."""
    for ends in (False, True):
        places = [
            place
            for place in places_of(content, ends=ends)
            if _key(place.words, content.lang) == _key(old, content.lang)
            and all(are_alike(Value(place.sort, 0, 0), value) for value in (wrong, right))
        ]
        if places:
            break
    sure = [place for place in places if place.sort in {wrong.sort, right.sort} - {"number"}]
    return sure or places or (_with_words(content, old) if wrong.sort == "date" else [])


def _key(words: str, lang: str) -> tuple[str, ...]:
    """What two spellings of a value share."""
    months = named_in("months", words, lang)
    numbers = _NUMBER.findall(_YEAR.sub("", words) if months else words)
    digits = (re.sub(r"[.,:]00$|,(?=\d{3})", "", n).replace(":", ".") for n in numbers)
    is_spelt = "@" in words or not numbers
    return (fold(words),) if is_spelt else (*digits, *map(str, months))


def _one_fact(places: list[Place]) -> list[Place]:
    """The places, if they say one thing several times, which two rows of a list do not."""
    rows = {
        p.line.address for p in places if p.line.is_row and p.sort in ("price", "number", "time")
    }
    is_bare = len(places) > 1 and any(p.sort == "number" for p in places)
    if len(rows) > 1 or is_bare or len({_key(place.words, "en") for place in places}) > 1:
        raise unclear_between(places)
    return places


def _like(place: Place, new: str) -> str:
    """A new value with the currency, half of the day or year that it does not give itself."""
    old = place.words
    if _NUMBER.fullmatch(new) and len(_NUMBER.findall(old)) == 1 and place.sort:
        return _NUMBER.sub(new, old)
    if place.sort == "price" and _NUMBER.fullmatch(old) and place.line.is_row:
        return "".join(_NUMBER.findall(new)) if new[-1].isdigit() else new  # as its peers are
    months = [named_in("months", words, "en")[-1:] for words in (old, new)]
    if (year := _YEAR.search(old)) and all(months) and not _YEAR.search(new):
        is_near = abs(months[0][0] - months[1][0]) < _HALF_A_YEAR
        return f"{new}{', ' * old.endswith(f', {year[0]}') or ' '}{year[0]}" if is_near else new
    return new


def _stated(content: Content, said: str) -> Done | None:
    """A remark with one value, whose other words say what it is the value of."""
    given, is_news = values_of(said, content.lang), bool(_NEWS.search(said))
    if not given or re.search(QUOTED, said):
        return None
    *earlier, (sort, start, end) = _spans(said, given)
    # A day of the week may say which is meant: "on Thursday we close at 8pm".
    if any(re.search(r"\d", said[a:b]) for _, a, b in earlier):
        return None
    lead, new, rest = said[:start], said[start:end], f"{said[:start]} {said[end:]}"
    side = "end" if _ENDING.search(lead) else "start" if _STARTING.search(lead) else ""
    is_listed = _has_price(new) and 0 < len(lead.split()) <= _LONGEST_NAME and end == len(said)
    if not (is_news or is_listed or _STATED.search(lead) or (side == "end" and sort == "time")):
        return None
    if _NO_FACT.search(lead):
        return None
    if _RELATIVE.search(f"{lead}#{said[end:]}"):
        raise Unclear("it gives the difference, and not the new figure")
    kinds = set(meanings("resized_facts", rest))
    words = terms(" ".join([*other_words("resized_facts", rest), *re.findall(r"\b[A-Z]\d+", rest)]))
    is_one_end = bool(side) and sort in ("time", "number") and len(_NUMBER.findall(new)) == 1
    sorts = {sort} if sort != "number" else {"time"} if side else (kinds & {"price", "time"})
    sorts = sorts or {"price", "number", *(["time"] if lead.endswith((" at ", " to ")) else [])}
    sorts |= {"number"} if sort == "time" and "." in new else set()  # a programme's "9.30"
    places = [p for p in places_of(content, ends=is_one_end) if p.sort in sorts]
    if sort == "date":
        places = list(dict.fromkeys(map(_whole_date, places)))
        is_dated = bool(_NUMBER.search(new))  # or else only days of the week
        places = [p for p in places if bool(_NUMBER.search(p.words)) == is_dated] or places
    if is_one_end:
        places = [place for place in places if _is_end(place) == (side == "end")]
    best, near = nearest(places, terms(rest))
    shared = near & words
    title = terms(" ".join(line.text for line in lines_of(content) if "." not in line.address))
    if sort == "number" and not (shared or kinds or side):
        return None
    is_general = not words or bool(kinds & sorts) or (side == "end" and bool(_RUNNING.search(lead)))
    is_described = bool(shared) and (shared == words or (is_news and sort != "number"))
    # "The fair is now on 4 March" names the page itself.
    is_whole = is_news and words <= title
    # "Kids' entry" is not the page's "Entry", nor "RSVP date" its date.
    is_other = any(
        terms(word) - near - title and (terms(noun) & near or meaning("resized_facts", noun))
        for word, noun in pairwise(lead.split())
        if not meaning("resized_facts", word)
    )
    if not best or is_other or not (is_described or is_general or is_whole):
        if is_news and sort != "number" and places:
            raise Unclear("nothing on the page goes by that name")
        return None
    if not (is_news or shared or kinds or is_one_end or re.search(r"(?i)\bit['’]?s\b", lead)):
        return None
    if not shared:  # the page's own date, and not one in its small print
        alone = [p for p in places if not (p.line.name or p.line.is_row)]
        opening = [p for p in alone if not p.start and sort == "date"]
        best = [p for p in alone if p.line.kind == p.sort] or opening or best
    best = _one_fact(best)
    if (
        sort == "time"
        and not is_one_end
        and len(_NUMBER.findall(best[0].words)) > len(_NUMBER.findall(new))
    ):
        raise Unclear(f"it could mean either end of “{best[0].words}”")
    if sort == "date" and not re.search(r"\d", new) and re.search(r"\d", best[0].words):
        raise Unclear(f"it gives no day of the month for “{best[0].words}”")
    if sort in ("date", "phone", "email", "link"):
        best = [p for p in places if _key(p.words, "en") == _key(best[0].words, "en")]
    return swapped(content, ((place, _like(place, new)) for place in best))


def _spans(text: str, values: list[Value]) -> list[Value]:
    """The values, with "Saturday 17 & Sunday 18 April" or "9 to 5.30pm" as one."""
    spans: list[Value] = []
    for value in values:
        while spans and _LINK.fullmatch(text[spans[-1].end : value.start]):
            sorts = {spans[-1].sort, value.sort} - {"number"}
            if sorts not in ({"date"}, {"time"}):
                break
            value = Value(sorts.pop(), spans.pop().start, value.end)
        spans.append(value)
    return spans


def _whole_date(place: Place) -> Place:
    spans = _spans(place.line.text, values_of(place.line.text, "en"))
    whole = next((span for span in spans if span.start <= place.start < span.end), place)
    return place._replace(start=whole.start, end=whole.end)


def _with_year(content: Content, said: str) -> Done | None:
    """ "Update it for 2027" is about the year in the title."""
    found = re.search(rf"(?i){_CHANGE}(?: it| this| the year)? (?:to|for) (20\d\d)$", said)
    if not found and (named := re.fullmatch(r"(?i)(?:\w+ ){1,3}for (20\d\d)", said)):
        found = named if terms(said) & terms(plain(content.title)) else None
    heads = (
        line
        for line in lines_of(content)
        if ("." not in line.address or line.address.endswith(".heading"))
        and not named_in("months", line.text, content.lang)  # a date's day moves with its year
    )
    years = [Place(n, *m.span()) for n in heads for m in re.finditer(r"\b20\d\d\b", n.text)]
    return swapped(content, [(years[0], found[1])]) if found and len(years) == 1 else None


def _is_end(place: Place) -> bool:
    lead = place.line.text[: place.start]
    return bool(
        re.search(
            r"(?i)(?:[\dm.n] ?[-–—~]|\b(?:to|till?|until|(?:clos|end|finish)\w*(?: at)?:?)) ?$",
            lead,
        )
    )


def _named(content: Content, said: str) -> Done | None:
    """ "The venue is now the Town Hall": new words for a fact that the page labels."""
    found = _SET.fullmatch(said)
    if not found or not (words := terms(found["about"])):
        return None
    new = unquoted(found["new"])
    if not re.match(r"(?:the )?[A-Z\d]", new) or meaning("resizing", new) or said.isupper():
        return None
    places = []
    for line in lines_of(content):
        if line.address.endswith(".value") and not line.is_row:
            is_venue = line.kind == "place" and words <= {"venue", "location", "place", "addres"}
            if is_venue or (
                words <= terms(line.name)
                and line.kind in ("", "person", "code", "password", "network", "place")
            ):
                places.append(Place(line, 0, len(line.text)))
        for labelled in re.finditer(r"(?m)^([^:\n]+?)(?::| by) ([^\n]+?)\.?$", line.text):
            if words == terms(labelled[1]):
                places.append(Place(line, *labelled.span(2)))
    if len(places) > 1:
        raise unclear_between(places)
    new = new[0].upper() + new[1:]
    return swapped(content, [(places[0], new)]) if places else None
