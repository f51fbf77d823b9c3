"""The metadata stage: what each page is for, from a table or a folder of documents."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.errors import InputError, ModelError
from anypage.core.files import StrPath, read_bytes, read_text
from anypage.core.pictures import encode_image
from anypage.core.rasters import open_pdf, read_pages
from anypage.core.requests import DerenderRequest, Look
from anypage.dataset.folder import Folder
from anypage.models import ModelSettings
from anypage.prompts import annotation_messages, read_annotation
from anypage.resources.catalog.categories import (
    Category,
    categories_by_name,
    find_category,
    name_key,
)
from anypage.synthesis.attempts import Attempt, Metadata
from anypage.synthesis.journal import ask

_DOCUMENTS = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".avif", ".pdf")
_JSON = (".jsonl", ".ndjson", ".json")
_LISTS = ("styles", "moods", "topics")
_SYNONYMS = {"style": "styles", "mood": "moods", "topic": "topics", "brief": "intention"}
_ANNOTATED_SIDE = 1536  # enough to read body text; more only costs tokens


class Seed(Struct, frozen=True):
    """What the user supplied for one page: its metadata, or a document's path and page."""

    metadata: Metadata = Metadata()
    origin: tuple[str, int] | None = None


def read_seeds(path: StrPath) -> list[Seed]:
    """Every page of a folder of documents, or every row of a JSONL file or a spreadsheet."""
    source = Path(path)
    if source.is_dir():
        seeds = [Seed(origin=origin) for origin in _documents(source)]
    else:
        records = _json_lines(source) if source.suffix.lower() in _JSON else _sheet_rows(source)
        seeds = [Seed(_metadata(record, f"{source}, {where}")) for where, record in records]
    if not seeds:
        raise InputError(f"{source} has no rows, pictures or PDFs; give one that has some.")
    return seeds


def annotate(attempts: Sequence[Attempt], *, model: ModelSettings, folder: Folder) -> list[Attempt]:
    """Have a vision model state each document's intention and description (appendix A.1)."""
    return [_annotated(attempt, model, folder) for attempt in attempts]


def complete_metadata(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Infer the category, styles and size that the user's metadata leaves out."""
    return [
        replace(each, metadata=_completed(each.metadata), subjects=(each.metadata.intention,))
        for each in attempts
    ]


def inferred_look(metadata: Metadata) -> Look:
    """The catalog's category, styles and size that a page's metadata suggests."""
    from anypage.reading.wishes import wishes_of

    about = ". ".join((metadata.intention, metadata.description))
    category = _category(metadata.category, about)
    wishes = wishes_of([*metadata.styles, about], [], [], category.name, "en")
    canvas = Canvas.parse(wishes.size or category.size)
    return Look(category.name, wishes.styles or category.styles[:1], canvas, colors=wishes.colors)


def _category(label: str, about: str) -> Category:
    """The category with this label, or else the one with the longest name that `about` holds."""
    with suppress(InputError):
        return find_category(label)
    words, known = name_key(f"{label} {about}").split(), categories_by_name()
    places = {word: place for place, word in reversed(list(enumerate(words)))}

    def strength(name: str) -> tuple[int, int]:
        return len(name.split()), -min(places[word] for word in name.split())

    named = (name for name in known if name and places.keys() >= set(name.split()))
    return known[max(named, key=strength, default="flyer")]


def _documents(folder: Path) -> Iterator[tuple[str, int]]:
    for path in sorted(folder.resolve().rglob("*")):
        if path.suffix.lower() in _DOCUMENTS and not path.name.startswith(".") and path.is_file():
            yield from ((str(path), number + 1) for number in range(_page_count(path)))


def _page_count(path: Path) -> int:
    if path.suffix.lower() != ".pdf":
        return 1
    try:
        with open_pdf(DerenderRequest(read_bytes(path))) as pdf:
            return len(pdf)
    except InputError:
        return 1  # the annotation stage rejects it, and says why


def _annotated(attempt: Attempt, model: ModelSettings, folder: Folder) -> Attempt:
    assert attempt.origin is not None
    path, number = Path(attempt.origin[0]), attempt.origin[1]
    attempt = attempt.noting(source=path.name, source_page=number, annotator=model.model)
    try:
        page = next(read_pages(DerenderRequest(read_bytes(path), path.name, number)))
    except InputError as error:
        return attempt.rejected("metadata", str(error))
    page.image.thumbnail((_ANNOTATED_SIDE, _ANNOTATED_SIDE))
    messages = annotation_messages(encode_image(page.image, lossy=True))
    reply = ask(folder, model, messages, attempt.page_seed, json=True)
    if isinstance(reply, ModelError):
        return attempt.rejected("metadata", str(reply))
    if not (found := read_annotation(reply.text)):
        return attempt.rejected("metadata", f"the reply is no annotation: {reply.text[:200]!r}")
    size = page.canvas.width, page.canvas.height
    return replace(attempt, metadata=Metadata(*size, intention=found[0], description=found[1]))


def _completed(metadata: Metadata) -> Metadata:
    if metadata.category and metadata.styles and metadata.width:
        return metadata
    look = inferred_look(metadata)
    canvas = metadata.canvas if metadata.width else look.canvas
    assert canvas is not None
    return replace(
        metadata,
        width=canvas.width,
        height=canvas.height,
        category=metadata.category or look.category,
        styles=metadata.styles or look.styles,
    )


def _json_lines(path: Path) -> Iterator[tuple[str, dict[str, object]]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                yield f"line {number}", msgspec.json.decode(line, type=dict[str, object])
            except msgspec.DecodeError as error:
                raise InputError(
                    f"{path}, line {number}: {error}; write one JSON object on each line."
                ) from error


def _sheet_rows(path: Path) -> Iterator[tuple[str, dict[str, object]]]:
    from anypage.core.sheets import read_sheet

    for row in read_sheet(path, expect=(*Metadata.__struct_fields__, "size")).rows:
        if row.problem:
            raise InputError(f"{path}, row {row.number}: {row.problem}; correct that row.")
        yield f"row {row.number}", dict(row.cells)


def _metadata(record: dict[str, object], where: str) -> Metadata:
    named = {name.strip().lower(): value for name, value in record.items()}
    fields = {_SYNONYMS.get(k, k): v for k, v in named.items() if v not in (None, "")}
    for name in _LISTS:
        if isinstance(listed := fields.get(name), str):
            fields[name] = re.split("[,;|]", listed)
    try:
        if size := fields.pop("size", None):
            canvas = Canvas.parse(str(size))
            fields = {"width": canvas.width, "height": canvas.height} | fields
        metadata = msgspec.convert(fields, Metadata, strict=False)
        if metadata.width or metadata.height:
            Canvas(metadata.width, metadata.height)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {error}; correct that value.") from error
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
    if not any(map(str.isalpha, metadata.intention + metadata.category)):
        raise InputError(f"{where} has neither an intention nor a category; add one of them.")
    lists = {name: tuple(filter(None, map(_label, getattr(metadata, name)))) for name in _LISTS}
    return replace(metadata, category=_label(metadata.category), **lists)


def _label(text: str) -> str:
    """A label without stray spaces, or the brackets and quotes of a list written into a cell."""
    return " ".join(text.split()).strip(" '\"[]")
