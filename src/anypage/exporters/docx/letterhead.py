"""A letter's or an invoice's head: the logo, and across from it the sender and their contacts."""

from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.content import Block, Content
from anypage.core.document import Asset
from anypage.exporters.docx.records import joined, write_record
from anypage.exporters.docx.roles import linked
from anypage.exporters.docx.story import Story

_LOGO_HEIGHT_PT = 54


def senders_contacts(content: Content, form: str) -> Block | None:
    """The block that heads a letter or an invoice from a named sender."""
    if form not in ("letter", "invoice") or not content.brand:
        return None
    first = next((block for block in content.blocks if block.role == "contacts"), None)
    return None if first is None or first.heading else first


def write_letterhead(
    story: Story, content: Content, contacts: Block, logos: Sequence[Asset]
) -> None:
    """Without a logo, the sender's name stands in its place."""
    (cells,) = story.table("LetterheadTable", [2, 3] if logos else [1, 1], 1)
    left, right = cells
    for logo in logos:
        left.picture(logo, "Logo", _LOGO_HEIGHT_PT, "Logo")
    if logos:
        right.paragraph("TableHeading", content.brand, align="right")
    else:
        left.paragraph("Sender", content.brand)
    for item in contacts.items:
        right.paragraph("Contact", *joined(" ", item.label, linked(item)), align="right")
        write_record(right, replace(item, label="", value=""))
    story.end_table([cells])
    story.paragraph("BodyText", " ")
