"""Heading a letter or an invoice with the name and contacts in a brand file."""

import re

from msgspec.structs import replace

from anypage.core.addresses import identified, strings_of, walk
from anypage.core.content import Block, Content, Item, Kind, plain
from anypage.pipeline.brands import Sender

_LETTERS = ("business letter", "letterhead")  # a cover letter is a person's own
_REGISTRATION = re.compile(r"\D{,40}\d[\d -]{4,16}\W*")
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
    details = [given.details] if isinstance(given.details, str) else given.details
    # A number that the page gives in other words is not repeated either.
    lines = [line for line in details if (_digits(line) or _letters(line)) not in page]
    if kind.name in _LETTERS:  # its small print would stand under the signature, not at the foot
        numbers = [block for block in blocks if _is_registration(block)]
        blocks = [block for block in blocks if block not in numbers]
        lines += [plain(block.items[0].text) for block in numbers]
        items += tuple(Item(value=line) for line in lines)
    elif lines:
        blocks.append(Block("note", items=tuple(Item(text=line) for line in lines), place="footer"))
    if items:  # a design makes its letterhead of the first contacts
        at = next((n for n, block in enumerate(blocks) if block.role == "contacts"), len(blocks))
        blocks.insert(at, Block("contacts", items=items))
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


def _is_registration(block: Block) -> bool:
    """Whether it is one line for the foot, such as "Charity no. SC012345"."""
    is_line = (block.role, block.place, len(block.items)) == ("note", "footer", 1)
    return is_line and bool(_REGISTRATION.fullmatch(plain(block.items[0].text)))


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
