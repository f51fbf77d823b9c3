"""Reads a brief that tells a story before it asks: "My sister is turning 30 and we're throwing...".

The story says who it is from and what is happening. Those words are taken out and ranked for the
title, and the rest is read like any other request.
"""

import re
from dataclasses import dataclass, field

from anypage.resources.catalog.categories import Category, find_category
from anypage.rules.brief import talk
from anypage.rules.brief.sheet import PRICED_FORMS, Sheet
from anypage.rules.brief.units import first_run
from anypage.rules.brief.wording import capitalise, is_series, name_case, unquote
from anypage.rules.category import Mention, mentions
from anypage.rules.text import Text

_KIND = r"(?:(?-i:[a-z])[\w'-]* ){0,3}?(?-i:[a-z])[\w'-]*"
_OWNER = r"(?-i:the )?(<owner>{name})"
#: "Our band The Owls", "my salon (Luxe)", "a friend of mine" or "we", before a verb.
_WHO = (
    rf"(?:(?:{{possessive}}|the) {_KIND}(?: and i|,? \(?{_OWNER}\)?,?)?|a friend of \w+|we|i|they"
    r"|(?:{possessive} )?+(<owner_>{name}))"
)
_BE = r"(?:'?re|'?m| is| are| am| will be|'ve been asked to|'?ve| have| has)?"
_END = r"(<rest>$|[,!(].*| (?:{and}|{at}|{in}|{on}) .*| {entity}.*)"
#: What a statement may tell, most particular first. `rest` is read as content.
_TELLINGS = (
    r"(?:it|(?:the|{possessive}) (?!{owned})\w+)(?:'?s| is) {called} "
    r"(<title>{QUOTED}|{name}(?:, {capitalised} (?:and|&) {name})?!?)(<rest>.*)",
    r"(<notice>{possessive}(?: (?-i:[a-z])\w+){1,2},? (?:{name},? )?{gone}.*)",
    r"(?:{possessive}(?: (?-i:[a-z])\w+){1,2},? )?(<milestone>{name} {milestone})(<rest>.*)",
    rf"(?:his|her|their) names?(?: is| are| was|'s) (<person>{{name}}){_END}",
    rf"(?:my name(?: is|'s)|i'?m|i am) (<teller>{{name}}){_END}",
    rf"(?:we(?:'re| are)|(?:the|{{possessive}}) (?:{{owned}}|\w+ name)(?:'s| is)(?: {{called}})?) "
    rf"{_OWNER}{_END}",
    rf"(?:{{owning}}|(?:i|we)(?:'ve)?(?: just| recently)? (?:started|opened|have|got)"
    rf"|we(?:'re| are)|(?:this is|it'?s) for) (?:{{indefinite}}|{{possessive}}) "
    "(?:{small} )*"
    rf"(<trade>{_KIND}|[^,]{{1,30}}?(?= {{called}}))(?<! of)(?:,| {{called}}|, {{called}})? "
    rf"{_OWNER}(<rest>$|,.*| (?:{{at}}|{{in}}) .*)",
    rf"(?:{{owning}}|i (?:work|volunteer) (?:at|for|in)|i'?ve got(?= a stall)) "
    rf"(?:{{article}}|{{possessive}}) (<background>{_KIND}(?: at the {_KIND})?)$",
    rf"the (?:scent|flavou?r|name|title) is (<title>{{name}}){_END}",
    rf"{_WHO}{_BE}(?: just)? {{staging}}(?: (?:her|him|them)(?= an? ))? "
    r"(?:(?:{article}|{possessive}|its|their) (?!baby|bit|lot)|(?={deal}|(?-i:[A-Z]))"
    r"|(?<=offering ))(<event>.+)",
    rf"{_WHO}(?: is| are) (?:playing|performing)(<rest> (?:{{at}}|{{on}}|{{when}}).*)",
    rf"(?:{{possessive}} {_KIND},? \(?{_OWNER}\)?,?) (<news>(?:is|are|will|has) .+)",
    r"(?:(?:i|we) )?(?:need|want|have) to (?:tell|let|warn|remind) (?:\w+ ){1,3}that (<notice>.+)",
    r"(?:(?:i|we) )?(?:need|want|would like) to (?:advertise|promote) {indefinite} (<event>.+)",
    r"(?:i'?m|i am) {indefinite} (<trade>(?:\S+ ){0,2}{job})(<rest>$| with .*)",
    r"(?:(?:i|we) )?(?:want|would like) to invite \w+ to (<rest>.+)",
    r"i (?:coach|captain|chair|conduct) (<owner>{article} [^,\ue001-\ue00c]{3,40})",
    rf"i (?:do|offer) (<trade>{_KIND})$",
    rf"i make (<background>{_KIND})$",
    r"(?:i'?m teaching|i teach|i sell) (<event>.+)",
)
_EVENT_END = (
    r"[,(]|!*$| (?:{to}(?! (?-i:[A-Z]))|{concerning}|{with}|"
    r"{and} (?!\w+$)|{sentence_link}|this year|{called}) ?\b"
    r"| {for} (?!{name})| (?:{at}|{on}) | {in} (?!{possessive})"
)
_EVENT = (
    r"\b(?:{article}|{possessive}(?: \w+'s)?) ((?:(?!{minor} |{verb} )\S+ ){0,3}{event})"
    r"(?=$|[,!]| {minor} | {copula} | {entity})"
)
_CALLED = (
    r"([^,\ue001-\ue00c]{1,40}?)(?:,? {called}|,) ({QUOTED}|{name}(?: {minor} {name})??)"
    r"(?=$|[,!]| {on} | {at} | {when})"
)
#: What makes the best title comes first.
_RANKS = ("title", "milestone", "person", "event", "notice", "purpose", "owner", "trade", "teller")
_NAME_OR_NUMBER = re.compile(r"\S*\d\S*|(?<=\w )[A-Z]\w+")
_LONGEST_HEADLINE = 10  # words
_LONGEST_NOTICE = 3  # sentences; so few, with no request among them, are the page's own text
#: Forms whose own sentence patterns know more about who is who.
_OWN_RULES = ("card", "resume", "invoice", "certificate", "cover", "newsletter", "letter")


@dataclass
class Story:
    """What the story named, by the groups of `_TELLINGS`, and the sentences that are left."""

    category: Category | None = None
    names: dict[str, Text] = field(default_factory=dict)
    content: list[Text] = field(default_factory=list)
    talk: list[str] = field(default_factory=list)
    spent: list[str] = field(default_factory=list)
    told: list[str] = field(default_factory=list)
    opens_with_news: bool = False  # the first statement is content, and no introduction


def tell(sentences: tuple[Text, ...]) -> Story | None:
    """The story in these sentences. A request that names its own subject needs none."""
    worded = [sentence for sentence in sentences if talk.bare(sentence)]
    if not worded:
        return None
    first = talk.bare(talk.statements(talk.bare(worded[0]))[0])
    request = _page_in(first) if first.match("{ask} ") else None
    is_open = request and first[request.end :].fullmatch(r" ?(?:{shown}(?: saying .*)?)?\W*")
    if not (is_open or (first.match("{narration},? ") and not request)):
        return None
    story = Story(spent=[sentence.raw for sentence in sentences if not talk.bare(sentence)])
    for sentence in worded:
        _take_sentence(sentence, story)
    own = (m.category for m in mentions(first.raw) if first[: m.start].fullmatch("{possessive} "))
    named = story.category or next(own, None)
    is_billing = any(sentence.search("{ask} (?:bill|invoice) ") for sentence in worded)
    if is_billing or (named and named.form in _OWN_RULES and named.name != "postcard"):
        return None
    is_announcement = len(worded) <= _LONGEST_NOTICE or worded[0].raw.endswith("!")
    if not story.names and (request or (is_announcement and not story.category)):
        return None
    story.category = story.category or _implied_category(story, worded)
    return story


def _take_sentence(sentence: Text, story: Story) -> None:
    parts = talk.statements(sentence)
    is_first = not (story.content or story.names or story.category)
    rests = [_take(talk.bare(part), story) for part in parts]
    story.spent += [hit[0].raw for hit in sentence.finditer("{greeting}")]
    story.opens_with_news |= is_first and rests[0] is None and not talk.is_talk(parts[0])
    if all(rest is None for rest in rests):
        story.content.append(sentence.drop_start("(?!{please}){greeting}!*"))
        return
    for part, rest in zip(parts, rests, strict=True):
        if rest is not None:
            # Names and numbers are never spent, so that one which went astray is put back.
            taken = part.raw.replace(rest.raw, " ") if rest else part.raw
            story.told.append(_NAME_OR_NUMBER.sub(" ", taken))
        story.content += filter(None, [talk.bare(part) if rest is None else rest.trim()])


def _implied_category(story: Story, sentences: list[Text]) -> Category | None:
    """A story that names no page may still say where it goes, or be plainly news or an event."""
    for sentence in sentences:
        if hit := sentence.search("(?:{for}|{on}) (instagram|facebook|linkedin|twitter)"):
            return find_category(f"{hit[1].raw} post")
    if notice := story.names.get("notice"):
        is_pet = notice.search("{gone}") and not notice.search("{kin}")
        return find_category("lost pet poster" if is_pet else "notice sign")
    is_party = any(sentence.search("{inviting_word}") for sentence in sentences)
    return find_category("invitation" if is_party else "flyer") if "event" in story.names else None


def _page_in(words: Text) -> Mention | None:
    """The page that a statement asks for: "we need some flyers", or "Poster please"."""
    for named in mentions(words.raw):
        before, after = words[: named.start], words[named.end :]
        is_noun = before.search(r"\b(?:{article}|some|for|on|need|put) (?:\S+ ){0,2}(?<! to )$")
        is_asked = before.search("{ask}|{making}") or after.search(" would (?:do|be)")
        is_wanted = is_asked and not after.match(" (?:{MONEY}|is |are )")
        is_terse = not before and after.match(" (?:{please}|{for} {capitalised})")
        is_link = words[named.start : named.end].search("{entity}")
        if ((is_noun and is_wanted) or is_terse) and not is_link:
            return named
    return None


def _take(words: Text, story: Story) -> Text | None:
    """Note what a statement tells, and return its remaining content; None if that is all of it."""
    if story.category is None and (named := _page_in(words)):
        story.category = named.category
        _take_event(words[: named.start], story)
        story.spent.append(words.raw[named.start : named.end])
        noun = max(named.start, words.raw.rfind(" ", named.start, named.end) + 1)  # "sale poster"
        is_occasion = words[named.start : noun].search("{event}")
        return _take_request(
            words[: noun if is_occasion else named.start], words[named.end :], story
        )
    for hit in filter(None, map(words.fullmatch, _TELLINGS)):
        found = {name.rstrip("_"): hit[name] for name in hit.found.groupdict() if hit[name]}
        rest = found.pop("rest", words[:0])
        if "event" in found and (called := found["event"].match(_CALLED)):
            found["event"], found["title"], rest = called[1], called[2], called.after
        else:
            for key in found.keys() & {"event", "notice", "news"}:
                found[key], rest = _headline(found[key], is_event=key == "event")
                if gloss := rest.match(r"\(([\w ]{1,12})\)"):  # a course's code, or an age
                    found["gloss"], rest = gloss[1], gloss.after
        if all(story.names.get(key, text).raw == text.raw for key, text in found.items()):
            if "news" in found and found["news"].word_count < 3:  # "will be", before a place
                del found["news"]
            story.names |= found
            return rest.drop_start("this year|!|{for} (?:her|him|them)\\b")
    return _take_event(words, story)


def _take_event(words: Text, story: Story) -> Text | None:
    """The first event named in passing. What "I" have to do with it is talk; what "we" do stays."""
    hit = words.search(_EVENT)
    if not hit or story.names.keys() & {"event", "title"} or len(story.content) > 1:
        return None
    story.names["event"] = hit[1]
    if not hit.before.fullmatch(r"(?:i\b|it'?s\b|we(?:'ve| have)(?: got)?$)(?-i:[a-z' ]*)"):
        return None
    story.talk += [hit.before.raw] * (hit.before.word_count > 3)
    return hit.after


def _take_request(before: Text, after: Text, story: Story) -> Text:
    """Of "can you do a cute flyer for the window", the adjectives and the purpose are talk."""
    if described := before.search(r"\b(?:{article}|some) (?!.* (?:{article}|some) )(.+)"):
        if described[1].search("{event}$") and "event" not in story.names:
            story.names["event"] = described[1].drop_start("{mood}|{size}")
        story.talk += [described[1].raw] * (described[1] != story.names.get("event"))
    if advertised := before.search("(?:advertise|promote) {possessive} (.+) on an? $"):
        story.names.setdefault("purpose", advertised[1])
    after = after.drop_end("[?!]+").trim()
    if told := after.match(r"(?:{for} (?:\S+ ){1,3})?(?:saying|to say) that "):
        story.names["notice"], rest = _headline(told.after, is_event=False)
        return rest
    if (named := after.match("{for} ({name})(?= to |,)")) and "owner" not in story.names:
        story.names["owner"] = named[1]
        return named.after
    if (
        talk.has_hard_fact(after)
        or ":" in after.mask
        or (is_series(after) and not after.search("{mood}"))
    ):
        return after.drop_start("{about}|it|:")
    purpose = after.match("{about} (?:{article} |{possessive} )?")
    if (
        purpose
        and purpose.after.search("{capitalised}|{event}|{occasion}")
        and not after.match("{shown}|{for} {platform}")
    ):
        story.names.setdefault("purpose", purpose.after)
    elif after.word_count > 1:
        story.talk.append(after.raw)
    return after[:0]


def _headline(words: Text, *, is_event: bool) -> tuple[Text, Text]:
    """The name of what is happening, and the dates and details that follow it."""
    run = first_run(words)
    ends = [run[0].start] if run and run[0].start else []
    if end := words.search(_EVENT_END if is_event else ",|$"):
        is_cause = is_event and words[end.found.start() :].match(" {concerning} ")
        ends.append(len(words) if is_cause and ends and not run[0].is_where else end.found.start())
    return words[: min(ends)].trim(), words[min(ends) :].trim()


def read_story(story: Story, sheet: Sheet) -> list[Text]:
    """Fill the head from the story's names, and return the sentences that remain to be read."""
    sheet.cues += story.spent
    sheet.told += story.told
    sheet.asides += story.talk
    sheet.awaits_subject = False
    names, content = dict(story.names), list(story.content)
    if sheet.form in PRICED_FORMS and "owner" in names:
        names["title"] = names.pop("owner")
    if "event" in names and "purpose" in names and names["event"].word_count == 1:
        names["event"], names["purpose"] = names["purpose"], names["event"]
    named = content[0].match("(?=\\S+ ){name}(?=,|\\.?$)") if content else None
    if named and names.keys() == {"trade"}:  # "I do cleaning. Sparkle Home Services, from $30"
        names["owner"], content[0] = named[0], named.after.drop_end(r"^\.")
    best = next((rank for rank in _RANKS if rank in names), "")
    has_news = best in ("", "teller") or (best in ("owner", "trade") and story.opens_with_news)
    if has_news and (opening := _opening(content)):
        sheet.set_head("subject", capitalise(opening.raw))
        best = ""
    elif best:
        title = names.pop(best)
        is_phrase = best in ("milestone", "notice") or title.word_count > 5 or title.has("QUOTED")
        sheet.set_head("subject", capitalise(unquote(title)) if is_phrase else name_case(title))
    if best == "person" and content and (deed := content[0].match(r"my (?-i:[a-z])+ (?=\w)")):
        sheet.told.append(deed[0].raw)
        said, content[0] = _headline(talk.bare(deed.after), is_event=False)
        sheet.set_head("subtitle", said.raw)
    for key, words in names.items():
        _place(key, words, sheet, is_business=best in ("owner", "teller"))
    return [sentence for sentence in content if sentence]


def _opening(content: list[Text]) -> Text | None:
    """Take the first words of the story for a title, up to its first date or place."""
    if not content:
        return None
    first, *others = talk.statements(content[0])
    words, rest = _headline(talk.bare(first), is_event=False)
    if cut := words.search(" and (?:{verb}|want) "):
        words, rest = cut.before, talk.bare(first)[cut.found.start() :].trim()
    if not 1 < words.word_count <= _LONGEST_HEADLINE or words.search("{entity}"):
        return None
    content[:1] = filter(None, (rest, *map(talk.bare, others)))
    return words


def _place(key: str, words: Text, sheet: Sheet, *, is_business: bool) -> None:
    """A name that did not become the title."""
    if key == "owner" or (key == "teller" and "brand" not in sheet.head):
        sheet.set_head("brand", words.raw)
    elif key in ("event", "purpose") or (key == "trade" and is_business):
        sheet.set_head("kicker", words.raw)
    elif key in ("trade", "background"):
        sheet.asides.append(words.raw)
    else:
        sheet.set_head("subtitle", words.raw)
