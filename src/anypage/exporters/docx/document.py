"""A Content as a Word document in its design's fonts and colours."""

from collections.abc import Sequence
from statistics import median

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.browser import measure
from anypage.core.addresses import strings_of, texts_of
from anypage.core.canvas import NAMED_SIZES, Canvas
from anypage.core.colors import from_hex
from anypage.core.content import Content, Item, Text, plain
from anypage.core.document import Asset, Document, Page
from anypage.core.layout import Layout
from anypage.core.pictures import SVG
from anypage.exporters.docx.letterhead import senders_contacts, write_letterhead
from anypage.exporters.docx.package import Package
from anypage.exporters.docx.roles import write_block, write_sign_off
from anypage.exporters.docx.story import Story
from anypage.exporters.exported import Exported
from anypage.exporters.office.theme import theme_of

_SAMPLED_PAGES = 3  # a cover and two more show a design's fonts and colours
# Word's largest side is 22 inches; below A5, flowing text is no longer a document.
_SHORTEST_SIDE_PT, _LONGEST_SIDE_PT = 395, 1584
_BODY_PT, _LEAST_SCALE, _LARGEST_SCALE = 10.5, 0.9, 1.3
_ROOM_TO_SPARE = 0.92  # Word sets more loosely than a design, and must not spill onto another page
_PAPER_DPI = 150
_LOGO_HEIGHT_PT, _PORTRAIT_HEIGHT_PT, _LANDSCAPE_HEIGHT_PT = 48, 150, 320
# Their breaks divide slides and panels, which would each be a nearly empty page.
_UNPAGED = ("presentation", "carousel", "trifold brochure")
_LEFT_OUT = (
    "The Word document has the words and pictures in the design's fonts and colours, on white. "
    "It leaves out the design's layout, artwork and backgrounds{}, and its pages break elsewhere; "
    "for the design itself, export PDF or PPTX."
)


def to_docx(document: Document, content: Content) -> Exported:
    """A document of flowing text with styles, lists, tables, charts and page numbers."""
    pages = document.pages
    layouts = measure(pages[:_SAMPLED_PAGES])
    theme = theme_of(layouts)
    if "greyscale" in content.wishes.devices:
        theme = theme._replace(accents=(theme.ink, *theme.accents[1:]))
    elif document.design and (colors := document.design.brand.colors):
        # A quiet design may show a brand's colour only in its artwork.
        theme = theme._replace(accents=(from_hex(colors[0]), *theme.accents[1:]))
    pictures = {name: asset for page in pages for name, asset in page.assets.items()}
    package = Package(theme, _paper(pages[0].canvas), content, pictures | document.pictures)
    package.capitals = _capitals(pages, content)
    if _paper(pages[0].canvas) == pages[0].canvas.size_pt:
        package.scale = _scale(layouts, pages[0].canvas)
    story = Story(package, package.body, package.text_width)
    figures = [figure for figure in content.figures if figure.image in package.pictures]
    logos = [
        figure
        for figure in figures
        if figure.kind == "logo"
        or (figure.kind == "auto" and package.pictures[figure.image].mime == SVG)
    ]
    photos = [Item(image=f.image, alt=f.alt, text=f.caption) for f in figures if f not in logos]
    marks = [(package.pictures[figure.image], figure.alt) for figure in logos]
    if document.design and (logo := document.design.brand.logo):
        marks.insert(0, (logo, "Logo"))
    if contacts := senders_contacts(content, package.form):
        write_letterhead(story, content, contacts, [asset for asset, _ in marks])
        _write_head(story, replace(content, brand=""))
    else:
        _write_head_beside(story, content, marks)
    for figure in logos:
        story.paragraph("Caption", figure.caption)
    _write_photos(story, photos[:1])
    on_back = False
    is_letter = package.form == "letter"
    for block in (block for block in content.blocks if block is not contacts):
        turns_over, on_back = block.place == "back" and not on_back, block.place == "back"
        package.breaks_page = (block.new_page or turns_over) and content.category not in _UNPAGED
        if is_letter and block.role == "signatures" and len(block.items) == 1:
            story.paragraph("BodyText", block.heading, keep=True)
            write_sign_off(story, block.items[0])
        elif is_letter and block.heading and block.role == "paragraph":
            story.paragraph("Subject", block.heading)
            write_block(story, replace(block, heading=""))
        else:
            write_block(story, block)
    _write_photos(story, photos[1:])
    for figure in content.figures:
        if figure not in figures:
            story.paragraph("Caption", figure.caption)
    has_notes = content.notes or any(block.notes for block in content.blocks)
    notes = [_LEFT_OUT.format(", and the speaker's notes" if has_notes else "")]
    if missing := sorted(package.missing):
        notes.append(f"These pictures are not in the Word document: {', '.join(missing)}.")
    title = plain(content.title)
    return Exported(package.to_bytes(title, "".join(strings_of(content))), tuple(notes))


def _paper(canvas: Canvas) -> tuple[float, float]:
    """The page's own size if it is a sheet of paper, and otherwise A4."""
    short, long = sorted(canvas.size_pt)
    is_paper = canvas.dpi >= _PAPER_DPI and short >= _SHORTEST_SIDE_PT and long <= _LONGEST_SIDE_PT
    return (canvas if is_paper else NAMED_SIZES["a4"]).size_pt


def _scale(layouts: Sequence[Layout], canvas: Canvas) -> float:
    """The design's body text as a multiple of the styles', short of filling its page."""
    sizes = [text.size for layout in layouts for text in layout.texts for _ in text.text]
    points = median(sizes or [0]) * 72 / canvas.dpi
    least = _LEAST_SCALE if len(layouts) == 1 else 1
    return min(max(_ROOM_TO_SPARE * points / _BODY_PT, least), _LARGEST_SCALE)


def _capitals(pages: Sequence[Page], content: Content) -> dict[Text, bool]:
    """The texts that the pages show with capitals they were not typed with; True for every word."""
    texts = texts_of(content)
    return {
        texts[address]: "capitals" in (node.attributes.get("class") or "").split()
        for page in pages
        for node in LexborHTMLParser(page.html).css(".capital, .capitals")
        if (address := node.attributes.get("data-text")) and address in texts
    }


def _write_head(story: Story, content: Content) -> None:
    head = {
        "Brand": content.brand,
        "Kicker": content.kicker,
        "LeadIn": content.lead_in,
        "Title": content.title,
        "Subtitle": content.subtitle,
    }
    for style, text in head.items():
        story.paragraph(style, text)


def _write_head_beside(story: Story, content: Content, logos: Sequence[tuple[Asset, str]]) -> None:
    """The head, with any logos across from it and a rule under both."""
    if not logos:
        _write_head(story, content)
        return
    (cells,) = story.table("LetterheadTable", [7, 3], 1)
    _write_head(cells[0], content)
    for asset, alt in logos:
        cells[1].picture(asset, alt, _LOGO_HEIGHT_PT, "FarLogo")
    story.end_table([cells])


def _write_photos(story: Story, photos: list[Item]) -> None:
    for photo in photos:
        asset = story.package.pictures[photo.image]
        is_wide = asset.width > 1.2 * asset.height
        story.picture(asset, photo.alt, _LANDSCAPE_HEIGHT_PT if is_wide else _PORTRAIT_HEIGHT_PT)
        story.paragraph("Caption", photo.text)
