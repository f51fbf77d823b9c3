"""Heading a letter or an invoice with the name and contacts in a brand file."""

from msgspec.structs import replace

from anypage.core.addresses import identified, strings_of, walk
from anypage.core.content import Block, Content, Item, Kind, plain
from anypage.pipeline.brands import Sender

_LETTERS = ("business letter", "letterhead")  # a cover letter is a person's own
_FROM = {"from", "bill from", "seller", "supplier", "sender", "von", "absender", "de", "da", "van"}


def with_letterhead(content: Content, sender: Sender, category: str = "") -> Content:
    """A letter, invoice, quote or receipt from `sender`, unless it names another.

    Contacts that it gives already are not repeated. Any other content comes back unchanged.
    """
    from anypage.resources.catalog.categories import find_category

    if sender == Sender() or not (name := category or content.category):
        return content
    kind = find_category(name)
    if (kind.form != "invoice" and kind.name not in _LETTERS) or _is_from_another(content, sender):
        return content
    page, given = _letters("".join(strings_of(content))), sender.contacts
    lines = [given.address] if isinstance(given.address, str) else given.address
    values: dict[Kind, str] = {
        "place": ", ".join(line.strip(" ,") for part in lines for line in part.splitlines()),
        "phone": given.phone,
        "email": given.email,
        "link": given.web,
    }
    items = tuple(Item(value=v, kind=k) for k, v in values.items() if _letters(v) not in page)
    blocks = list(content.blocks)
    if items:  # a design makes its letterhead of the first contacts
        at = next((n for n, block in enumerate(blocks) if block.role == "contacts"), len(blocks))
        blocks.insert(at, Block("contacts", items=items))
    details = [given.details] if isinstance(given.details, str) else given.details
    # A number that the page gives in other words is not repeated either.
    new = (
        line
        for line in details
        if ("".join(filter(str.isdigit, line)) or _letters(line)) not in page
    )
    if small_print := tuple(Item(text=line) for line in new):
        blocks.append(Block("note", items=small_print, place="footer"))
    is_title = _letters(plain(content.title)) == _letters(sender.name)
    brand = content.brand or ("" if is_title else sender.name)
    return identified(replace(content, brand=brand, blocks=tuple(blocks)))


def _is_from_another(content: Content, sender: Sender) -> bool:
    """Whether it has a sender of its own: a party marked "From", or a name that is not ours."""
    named, ours = _letters(plain(content.brand)), _letters(sender.name)
    if named and not (ours and (named in ours or ours in named)):
        return True
    labels = [block.heading for block in content.blocks]
    labels += [item.label for block in content.blocks for item in walk(block.items)]
    return any(plain(label).casefold().strip(" :") in _FROM for label in labels)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
