"""Reads prices, deals and figures, each with the words that stand next to it."""

from msgspec.structs import replace

from anypage.core.outline import Item
from anypage.engines.reading.brief.logistics import first_run
from anypage.engines.reading.brief.sheet import DATA_FORMS, PRICED_FORMS, Row, Sheet
from anypage.engines.reading.brief.wording import unbracket
from anypage.engines.reading.entities import number_in
from anypage.engines.reading.text import Hit, Text

PRICE = r"(?:{price_floor} )?{MONEY}(?: ?[/|] ?(?:{MONEY}|{number}))*\+?(?: ?{each})?"
BARE_PRICE = r"(?<=[ .(:@…])(?!{year}){number}(?: ?/ ?{number})*(?: ?{each})?"
_LONGEST_NAME = 8  # words


def read_prices(clause: Text, sheet: Sheet, previous: Row | None) -> list[Text] | None:
    """Note each price with its item, and return what is left to read; None if it is prose."""
    hits = _prices(clause, sheet)
    if not hits or sheet.form in (*DATA_FORMS, "resume", "newsletter", "letter"):
        return None
    last = hits[-1]
    cut = run[0].start if (run := first_run(last.after)) else len(last.after)
    if run and (label := last.after[:cut].search("{known_label}(?: {minor})? ?$")):
        cut = label.found.start()
    gaps = [hits[0].before]
    gaps += [clause[a.found.end() : b.found.start()] for a, b in zip(hits, hits[1:], strict=False)]
    gaps += [last.after[:cut]]
    names = [_item_name(gap) for gap in gaps]
    if any(n.word_count > _LONGEST_NAME or n.search("{verb}|{pronoun} ") for n in names[:-1]):
        return None
    left = [last.after[cut:].trim()]
    if len(hits) == 1:
        left += _note_single(names[0], hits[0][1], gaps[1].trim(), sheet, previous)
    elif not names[0] and all(names[1:]):
        _note_all(names[1:], hits, sheet)
    elif all(names[:-1]) and not (names[-1] and len(hits) == 2 and sheet.form not in PRICED_FORMS):
        _note_all(names[:-1], hits, sheet)
        left.append(gaps[-1].trim())
    elif names[0].fullmatch("{money_label}") and all(names[1:]):
        sheet.add(
            "priced",
            Item(
                title=names[0].raw,
                value=hits[0].onward[: len(hits[0].onward) - len(left[0])].trim().raw,
            ),
        )
    else:
        return None  # which name goes with which price would be a guess
    return [part for part in reversed(left) if part]


def _prices(clause: Text, sheet: Sheet) -> list[Hit]:
    if clause.has("MONEY"):
        return list(clause.finditer(rf"(?:\((?={PRICE}\)))?({PRICE})\)?"))
    if sheet.form not in PRICED_FORMS or clause.match(r"(?:{seat_label}|{not_priced}) \d"):
        return []
    hits = list(clause.finditer(rf"\(?({BARE_PRICE})\)?(?=$| (?!{{unit}}|{{work_unit}})[^\W\d])"))
    if not hits or hits[-1].after:
        return []
    # "Pizza 4 formaggi 12" is one dish, but three numbers or two with cents are a list.
    is_list = len(hits) >= 3 or all(hit[1].search("[․‚]") for hit in hits)
    return hits if is_list else hits[-1:]


def _item_name(gap: Text) -> Text:
    name = gap.trim().drop_start("{aside_link}|{or}|{for}|{article}(?= (?-i:[a-z]))|(?-i:the|an?) ")
    return name.drop_start("(?-i:the|an?) ").drop_end(r"{price_link}|{copula}|[.…_(]+").trim()


def _note_all(names: list[Text], hits: list[Hit], sheet: Sheet) -> None:
    for name, hit in zip(names, hits, strict=True):
        sheet.add("priced", Item(title=name.raw, value=hit[1].raw))


def _note_single(
    name: Text, price: Text, after: Text, sheet: Sheet, previous: Row | None
) -> list[Text]:
    describes = after.match(r"{extension}|{for} |{at} |{in} |{or} |\(") or after.word_count <= 2
    if name:
        text = unbracket(after).raw if describes else ""
        sheet.add("priced", Item(title=name.raw, value=price.raw, text=text))
        return [] if describes else [after]
    if not after and previous and previous.kind == "remark" and sheet.form in PRICED_FORMS:
        title, _, text = previous.item.text.partition(", ")
        previous.role, previous.kind = "priced", ""
        previous.item = Item(title=title, text=text, value=price.raw)
        return []
    own = _item_name(after) if after.word_count <= 5 else after[:0]
    sheet.add("priced", Item(title=own.raw, value=price.raw))
    return [] if own else [after]


def describe_price(clause: Text, previous: Row | None) -> bool:
    """Add "served with fries" to the priced item before it."""
    if not (previous and previous.role == "priced" and clause.match("{extension}")):
        return False
    text = ", ".join(filter(None, (previous.item.text, clause.raw)))
    previous.item = replace(previous.item, text=text)
    return True


def read_deal(clause: Text, sheet: Sheet) -> list[Text] | None:
    """Note "40% off trail shoes" as an offer, and return any code or date that follows."""
    deal = clause.search("{deal}")
    if not deal or clause.word_count > 16:
        return None
    cut = len(clause)
    if run := first_run(deal.after):
        cut -= len(deal.after) - run[0].start
    if terms := clause[:cut].search(" (?:(?:{with}|use|using) )?{terms_label}"):
        cut = terms.found.start() if terms.found.start() >= deal.found.end() else cut
    sheet.add("offer", Item(title=clause[:cut].trim().raw))
    return [rest] if (rest := clause[cut:].trim()) else []


def read_figure(clause: Text, sheet: Sheet) -> list[Text] | None:
    """Note "4,150 active chargers" or "showers 34%", where the form is about numbers."""
    is_about_numbers = sheet.form in (*DATA_FORMS, "listing")
    if not (is_about_numbers or clause.has("PERCENT")) or sheet.form in ("invoice", "resume"):
        return None
    if sheet.form == "listing" and (hit := clause.match("(<value>{quantity}) ?(<label>{measure})")):
        sheet.add("figures", Item(value=hit["value"].raw, label=hit["label"].raw))
        return [rest] if (rest := hit.after.drop_start("{on}|{with}|{and}")) else []
    if clause.search("{verb}|{pronoun} ") or (sheet.form == "listing" and clause.has("MONEY")):
        return None
    hit = clause.fullmatch(
        "(<label>[^\\d\ue009\ue00a]{1,40}|[qh]\\d|{year}|{DATE})[ :=(]+(?!{year}$)(<value>{quantity})\\)?"
    )
    if hit and hit["label"].word_count <= 4:
        label, value = hit["label"].drop_end("{price_link}").raw, hit["value"].raw
        sheet.add("chart", Item(label=label, value=value, number=number_in(value)))
        return []
    hit = clause.fullmatch("(?!{year} )(<value>{quantity})(?: (<label>[^\\d\ue009\ue00a]{1,60}))?")
    if not hit or not is_about_numbers:
        return None
    value = hit["value"].raw
    if hit["label"]:
        sheet.add("figures", Item(value=value, label=hit["label"].raw))
    else:
        sheet.add("chart", Item(value=value, number=number_in(value)))
    return []
