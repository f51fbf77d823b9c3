"""Applying one operation to a version of a document."""

from pathlib import Path

from msgspec.structs import replace

import anypage
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Figure, Item
from anypage.core.content_json import checked
from anypage.core.document import Brand, Design, Document, Override, Page
from anypage.core.errors import InputError
from anypage.core.files import file_stem
from anypage.core.pictures import read_picture
from anypage.core.reading import Reading
from anypage.core.requests import Look
from anypage.design.job import LOGO
from anypage.design.library import find_design
from anypage.dialect import parse
from anypage.pipeline.brands import load_brand
from anypage.pipeline.designing import redesigned, set_again
from anypage.pipeline.opening import examined
from anypage.pipeline.repairing import rearranged, repaired
from anypage.server.bodies import Engines
from anypage.server.studio import content_edits as parts
from anypage.server.studio import markup_edits as markup
from anypage.server.studio import operations as ops
from anypage.server.studio.brands import SavedBrand
from anypage.server.studio.operations import Gone, Operation
from anypage.server.studio.versions import Version
from anypage.server.studio.views import stored_markup

_SCALES = (0.5, 2.5)  # past these a text is lost, or takes the page


class Editor:
    """Gives the version that follows from an operation, or raises Gone or InputError."""

    def __init__(self, engines: Engines, brand: SavedBrand, pictures: Path) -> None:
        self._engines, self._brand, self._pictures = engines, brand, pictures

    def apply(self, version: Version, operation: Operation) -> Version:
        """The version after any operation but a step through history."""
        match operation:
            case ops.Source(index, html):
                return self._with_source(version, index, html)
            case ops.Revise(instruction):
                model, images = self._engines.model_if(True), self._engines.image_source
                done = anypage.revise(
                    _whole(version), instruction, model=model, image_source=images
                )
                return Version.of(done.reports[0], version)
            case ops.Restyle():
                return self._restyled(version, operation)
        if version.designed:
            return _set(version, _with_content_edit(version.source, operation), operation)
        source = self._with_markup_edit(version, operation)
        fitted = repaired(source)
        advice = str(fitted.provenance["advice"])
        found = (fitted.faults, (advice,) if advice else (), version.left_out)
        return Version(source, fitted.document, False, *found, layouts=fitted.layouts)

    def _with_source(self, version: Version, index: int, html: str) -> Version:
        document = _whole(version).document
        if index >= len(pages := list(document.pages)):
            raise Gone
        # A picture that was cut a moment ago, to be pasted elsewhere, is still to be found.
        known = document.pictures | pages[index].assets
        pages[index] = parse(html, pages[index].canvas, assets=known, base=self._pictures)
        return Version.of(examined(replace(document, pages=tuple(pages))), version)

    def _restyled(self, version: Version, change: ops.Restyle) -> Version:
        source = version.source
        if version.designed and source.content and source.design:
            reading, design = Reading(source.content, source.pictures), source.design
        else:
            reading, design = version.result().reading, Design("")
            source = Document(markup.unmarked(source).pages)
        content, brand = reading.content, design.brand
        if change.style is not None or change.next_palette or change.colors or change.brand:
            # What was asked for before would outrank what is asked for now.
            wishes = replace(content.wishes, colors=())
            content = replace(content, wishes=wishes)
            design, brand = replace(design, colors=change.colors), replace(brand, colors=())
        if change.style is not None:
            content = replace(content, wishes=replace(content.wishes, styles=()))
            design = replace(design, style=change.style, theme="", palette=0)
            brand = Brand(logo=brand.logo)
        fonts = load_brand({"fonts": {"heading": change.heading_font, "body": change.body_font}})
        brand = replace(
            self._brand.load() if change.brand else brand,
            **{key: font for key in ("heading_font", "body_font") if (font := getattr(fonts, key))},
        )
        design = replace(design, brand=brand, palette=design.palette + change.next_palette)
        name = change.design and find_design(change.design).name
        look = Look(like=design, design=name, canvas=source.pages[0].canvas)
        reading = Reading(content, reading.pictures)
        (report,) = set_again(source, reading, look, decorate=design.decorate)
        return Version.of(report, version)

    def _with_markup_edit(self, version: Version, operation: Operation) -> Document:
        source = version.source
        match operation:
            case ops.Write(target, _, _, html):
                return markup.written(source, target, stored_markup(html), self._pictures)
            case ops.Duplicate(target, page=True):
                return markup.with_pages(source, target, _repeat)
            case ops.Move(target, by, page=True):
                return markup.with_pages(
                    source, target, lambda pages, n: pages.insert(max(0, n + by), pages.pop(n))
                )
            case ops.Remove(target, page=True):
                return markup.with_pages(source, target, lambda pages, n: pages.pop(n))
            case ops.Duplicate(target, new):
                return markup.duplicated(source, target, new)
            case ops.Move(target, by):
                return markup.moved(source, target, by)
            case ops.Remove(target):
                return markup.removed(source, target)
            case ops.Picture(target, name=name, data=data, size=size) if target and data:
                return markup.with_picture(source, target, name, read_picture(data, name), size)
            case ops.Recolor(old, new):
                return markup.replaced_in_css(source, markup.color_pattern(old), new)
            case ops.Refont(old, new):
                family = load_brand({"fonts": {"body": new}}).body_font
                return markup.replaced_in_css(source, markup.font_pattern(old), f"'{family}'")
            case ops.Resize(size):
                return markup.marked(rearranged(source, Canvas.parse(size)).document)
        raise InputError("That needs a page with a design; choose one under Design first.")


def _repeat(pages: list[tuple[Page, str]], place: int) -> None:
    page, notes = pages[place]
    pages.insert(place + 1, (markup.unmarked_page(page), notes))


def _whole(version: Version) -> anypage.Result:
    """The pages, for an edit that starts from them and would lose whatever they do not show."""
    if version.problem:
        raise InputError("Not all of the text is on the page; make it fit first.")
    return version.result()


def _set(version: Version, source: Document, operation: Operation) -> Version:
    """The source in its design. Words that do not fit are kept; a size that fails is refused."""
    try:
        (report,) = redesigned(source).reports
    except InputError as error:
        if isinstance(operation, ops.Resize | ops.Adjust):
            raise
        return replace(version, source=source, problem=str(error))
    source = replace(report.document, design=source.design)
    left_out = version.left_out
    if isinstance(operation, ops.AddBlock):
        left_out = tuple(clause for clause in left_out if clause != operation.text)
    found = (report.faults, report.notes, left_out)
    return Version(source, report.document, True, *found, layouts=report.layouts)


def _with_content_edit(source: Document, operation: Operation) -> Document:
    content, design = source.content or Content(), source.design or Design("")
    match operation:
        case ops.Resize(size):
            canvas = Canvas.parse(size)
            return replace(source, pages=tuple(replace(p, canvas=canvas) for p in source.pages))
        case ops.Adjust(target, factor, focus):
            old = design.overrides.get(target, Override())
            scale = round(min(max(old.scale * factor, _SCALES[0]), _SCALES[1]), 3)
            overrides = design.overrides | {target: Override(scale, focus or old.focus)}
            return replace(source, design=replace(design, overrides=overrides))
        case ops.Remove(target) if target == LOGO:
            return replace(source, design=replace(design, brand=replace(design.brand, logo=None)))
        case ops.Picture():
            return _with_picture(source, content, design, operation)
    return replace(source, content=checked(_edited(content, operation)))


def _edited(content: Content, operation: Operation) -> Content:
    match operation:
        case ops.Write(target, text):
            return parts.written(content, target, text)
        case ops.AddItem(target, new):
            return parts.with_item(content, target, new)
        case ops.AddBlock(target, new, role, text):
            return parts.with_block(content, target, new, role, text)
        case ops.AddPage(target, new):
            return parts.with_page(content, target, new)
        case ops.Duplicate(target, new, page):
            return (parts.page_duplicated if page else parts.duplicated)(content, target, new)
        case ops.Move(target, by, page):
            return (parts.page_moved if page else parts.moved)(content, target, by)
        case ops.Remove(target, page):
            return (parts.page_removed if page else parts.removed)(content, target)
        case ops.Headline(target):
            return parts.headlined(content, target)
        case ops.Feature(target, on) if isinstance(parts.part_of(content, target), Item):
            return parts.changed(content, target, featured=on)
        case ops.Feature(target, on):
            return parts.changed(content, target, kind="logo" if on else "photo")
    raise Gone


def _with_picture(source: Document, content: Content, design: Design, new: ops.Picture) -> Document:
    if not new.data:
        return replace(source, content=parts.changed(content, new.target, image="", alt=""))
    picture = read_picture(new.data, new.name)
    # The old picture's crop means nothing for the new one.
    kept = {new.target: Override(design.overrides.get(new.target, Override()).scale)}
    design = replace(design, overrides=design.overrides | kept) if new.target else design
    if new.target == LOGO:
        return replace(source, design=replace(design, brand=replace(design.brand, logo=picture)))
    key = f"{file_stem(Path(new.name).stem)}{Path(picture.file_name).suffix}"
    key = key if source.pictures.get(key, picture) == picture else f"{new.new}-{key}"
    if new.target:
        content = parts.changed(content, new.target, image=key, alt="")
    elif new.after:
        block = Block("picture", new.new, items=(Item(f"{new.new}n1", image=key),))
        content = parts.inserted(content, new.after, block)
    else:
        content = replace(content, figures=(*content.figures, Figure(key, new.new)))
    pictures = source.pictures | {key: picture}
    return replace(source, content=content, design=design, pictures=pictures)
