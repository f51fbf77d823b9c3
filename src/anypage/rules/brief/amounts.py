"""Reads prices, deals and figures, each with the words that stand next to it.

Each reader returns the parts of the clause that it leaves, or None if the clause is not for it.
"""

from itertools import pairwise

from msgspec.structs import replace

from anypage.core.outline import Item
from anypage.rules.brief.sheet import DATA_FORMS, PRICED_FORMS, Row, Sheet
from anypage.rules.brief.units import first_run
from anypage.rules.brief.wording import capitalise, unbracket
from anypage.rules.text import Hit, Text

PRICE = (
    r"(?:{price_floor} |\+|(?<![\w․‚])(?<!for )(?<!of )[2-6] {for} )?"
    r"{MONEY}(?: ?[/|] ?(?:{MONEY}|{number}))*\+?(?: ?{each})?"
    r"(?:,? {or} (?:\d\d?|{count}) {for} {MONEY})?"
)
BARE_PRICE = (  # no year, account number or postcode
    r"(?<=[ .(:@…])(?:{price_floor} )?(?!{year}|\d{6}|(?<=(?-i:[A-Z]{2}) )\d{5})"
    r"{number}(?: ?/ ?{number})*(?: ?{each})?"
)
_WORDS = r"[^\d\ue009\ue00a]"  # no digit, price or percentage
_LABEL_FIRST = (
    rf"(<label>{_WORDS}{{1,40}}?|[qh]\d|{{year}}|{{DATE}})(?: {{amounts_to}})?[ :=(]+"
    r"(?!{year}$)(<value>{quantity}(?: ?{short_unit}| (?-i:[a-z]){3,12}s)?)\)?"
    r"(?: \((<text>[^()]{1,40})\))?"
)
_VALUE_FIRST = (
    r"(?!{year} )(<value>{quantity}(?: {short_unit}(?= ))?|\d in \d\d?)"
    rf"(?: (<label>{_WORDS}{{1,70}}))?"
)
_LONGEST_NAME = 8  # words


def read_prices(clause: Text, sheet: Sheet, previous: Row | None) -> list[Text] | None:
    """Note each price with its item. Where the pairing would be a guess, none is made."""
    hits = _prices(clause, sheet, previous)
    if not hits or sheet.form in (*DATA_FORMS, "resume", "newsletter", "letter"):
        return None
    after, beyond = _cut_before_logistics(hits[-1].after)
    between = (clause[a.found.end() : b.found.start()] for a, b in pairwise(hits))
    *names, last = (_item_name(gap) for gap in (hits[0].before, *between, after))
    if any(n.word_count > _LONGEST_NAME or n.search("{verb}|{pronoun} ") for n in names):
        return None
    if len(hits) == 1:
        return [_note_single(names[0], hits[0][1], after, sheet, previous), beyond]
    if not names[0] and all(names[1:]) and last:  # "$5 adults $3 kids"
        own = last.match(r"\S+") if last.word_count > 3 and names[1].word_count == 1 else None
        names, after = [*names[1:], own[0] if own else last], own.after if own else after[:0]
    elif names[0].fullmatch("{money_label}") and last:  # "tickets £12 or £8 concessions"
        prices = clause[hits[0].found.start() : len(clause) - len(beyond)].trim()
        sheet.add("priced", Item(title=names[0].raw, value=prices.raw))
        return [beyond]
    elif not all(names) or (last and len(hits) == 2 and sheet.form not in PRICED_FORMS):
        return None
    for name, hit in zip(names, hits, strict=True):
        sheet.add("priced", Item(title=name.raw, value=hit[1].raw))
    return [after, beyond]


def _prices(clause: Text, sheet: Sheet, previous: Row | None) -> list[Hit]:
    if clause.has("MONEY"):
        return list(clause.finditer(rf"(?:\((?={PRICE}\)))?({PRICE})\)?"))
    if previous and previous.role == "priced" and clause.fullmatch("{concession} {free}"):
        return list(clause.finditer("({free})$"))  # "adults $10, kids free"
    is_reference = clause.search(r"^{seat_label} \d|(?:{not_priced}|{reference_label}) \d")
    if sheet.form not in PRICED_FORMS or is_reference:
        return []
    if free := clause.search("(?<= )({free})$"):
        return [free] if free.before.word_count <= 3 else []
    follower = r"(?=$| \(| (?!{unit}|{work_unit})[^\W\d])"
    hits = list(clause.finditer(rf"\(?({BARE_PRICE})\)?{follower}"))
    if not hits or not hits[-1].after.fullmatch(r"(?:\(.*\))?"):
        return []
    # "Pizza 4 formaggi 12" is one dish, but three numbers or two with cents are a list.
    is_list = len(hits) >= 3 or all(hit[1].search("[․‚]") for hit in hits)
    return hits if is_list else hits[-1:]


def _cut_before_logistics(words: Text) -> tuple[Text, Text]:
    """The words that qualify a price, and any date or contact that only follows it."""
    run = first_run(words)
    if not run or words.match("{deadline} |{with} |{at} {article} |{on} {DATE}$"):
        return words, words[:0]
    if words[: run[0].start].search("\\w {deadline} $") and not words.search("{known_label}"):
        return words, words[:0]  # "weekday special before 8am"
    label = words[: run[0].start].search("{known_label}(?: {minor})? ?$")
    cut = label.found.start() if label else run[0].start
    return words[:cut].trim(), words[cut:]


def _item_name(gap: Text) -> Text:
    name = gap.trim().drop_start(
        "{aside_link}|{or}|{for}|{charging}|(?-i:(?=[a-z])){article}(?:$| ?(?<!\\w))"
    )
    if label := name.fullmatch("(?:{article} )?({money_label})(?: {copula})?"):
        return label[1]
    return name.drop_end(r"{price_link}|{copula}|{and}|[.…_(]+").trim()


def _note_single(name: Text, price: Text, after: Text, sheet: Sheet, previous: Row | None) -> Text:
    qualifies = after.match(
        r"(?:{and} )?{extension}|{for} |{at} |{in} |{or} |{deadline} |{condition} |{on} |\(|plus "
        "|which "
    )
    if name or (qualifies and not after.match("{for} ")):
        is_own = qualifies or after.word_count <= 2
        text = unbracket(after).drop_start("(?!plus){and} ").raw if is_own else ""
        sheet.add("priced", Item(title=name.raw, value=price.raw, text=text))
        return after[:0] if is_own else after
    is_bare = not after or after.match("{for} (?:{count}|\\d)")
    if is_bare and previous and previous.kind == "remark" and sheet.form in PRICED_FORMS:
        title, _, text = previous.item.text.partition(", ")  # "Margherita, with basil, $12"
        previous.role, previous.kind = "priced", ""
        previous.item = Item(title=title, text=f"{text} {after.raw}".strip(), value=price.raw)
        return after[:0]
    own = _item_name(after) if after.word_count <= 5 else after[:0]
    sheet.add("priced", Item(title=own.raw, value=price.raw))
    return after[:0] if own else after


def describe_price(clause: Text, sheet: Sheet, previous: Row | None) -> list[Text] | None:
    """Add "served with fries" to the priced item before it."""
    if not (previous and previous.role == "priced" and clause.match("{extension}")):
        return None
    text = ", ".join(filter(None, (previous.item.text, clause.raw)))
    previous.item = replace(previous.item, text=text)
    return []


def read_deal(clause: Text, sheet: Sheet, previous: Row | None) -> list[Text] | None:
    """Note "40% off trail shoes" as an offer, leaving any code or date that follows."""
    deal = clause.search("{deal}")
    if not deal or clause.word_count > 16:
        return None
    run = first_run(deal.after)
    is_separate = run and not deal.after[: run[0].start].search("(?:{minor}|{deadline}) $")
    cuts = [run[0].start] if is_separate else []
    if terms := deal.after.search(r"(?:(?:{with}|use|using) )?{terms_label}|(?:\+|{and}) {free}"):
        cuts.append(terms.found.start())
    cut = len(clause) - len(deal.after) + min(cuts, default=len(deal.after))
    sheet.add("offer", Item(title=clause[:cut].drop_start("{with}").trim().raw))
    return [clause[cut:].trim()]


def read_figure(clause: Text, sheet: Sheet, previous: Row | None) -> list[Text] | None:
    """Note "4,150 active chargers" or "showers 34%", where the form is about numbers."""
    if sheet.form == "listing":
        hit = clause.match("(<value>{quantity})[ -]?(<label>{measure})")
        if hit:
            sheet.add("figures", Item(value=hit["value"].raw, label=hit["label"].raw))
        return [hit.after.drop_start("{on}|{with}|{and}|{indefinite}")] if hit else None
    is_about_numbers = sheet.form in DATA_FORMS
    if not (is_about_numbers or clause.has("PERCENT")) or sheet.form in ("invoice", "resume"):
        return None
    hit = clause.fullmatch(_LABEL_FIRST)
    if (
        hit
        and hit["label"].word_count <= 4
        and not hit["label"].search("{verb}|{pronoun}|(?<!up )(?<!down ){minor}$")
    ):
        label = hit["label"].raw if sheet.is_copy else capitalise(hit["label"].raw)
        sheet.add("chart", Item(label=label, value=hit["value"].raw, text=hit["text"].raw))
        return []
    hit = clause.fullmatch(_VALUE_FIRST)
    if not hit or not is_about_numbers:
        return None
    sheet.add(
        "figures" if hit["label"] else "chart", Item(value=hit["value"].raw, label=hit["label"].raw)
    )
    return []
