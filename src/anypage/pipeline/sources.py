"""Reading any source into content, and writing that content for a person to correct."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.addresses import map_parts, parts_of
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Figure, Item
from anypage.core.content_json import checked, from_json, to_json
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.files import StrPath, decode_text, read_bytes, recording_reads, write_all
from anypage.core.reading import Reading
from anypage.core.requests import DerenderRequest
from anypage.pipeline.designing import summed
from anypage.pipeline.inputs import load_document, load_linked, load_markup
from anypage.pipeline.overwriting import refuse_overwriting
from anypage.pipeline.result import Result

#: Text in a string, a file's path, a file's name with its bytes, content or a mapping of its JSON,
#: what `read` returned, or an earlier result.
Source = str | os.PathLike[str] | tuple[str, bytes] | Content | Mapping[str, Any] | Reading | Result
_Part = TypeVar("_Part", Block, Item, Figure)

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f]")
_JSON = re.compile(r'\s*\{\s*"')
_HTML = re.compile(r"\s*<(?:!doctype\s+html|html[\s>])", re.IGNORECASE)
_MARKDOWN = (".md", ".markdown")
_OFFICE = {
    ".docx": b"word/document.xml",
    ".pptx": b"ppt/presentation.xml",
    ".xlsx": b"xl/workbook.xml",
}
_PICTURES = (".pdf", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".heic")
_OTHER_OFFICE = (".doc", ".odt", ".rtf", ".pages", ".ppt", ".odp", ".key", ".xls", ".ods")
_TABLES = (".csv", ".tsv")
#: The endings by which a word on the command line is known to name a file.
SUFFIXES = (
    *_MARKDOWN,
    ".txt",
    ".json",
    ".html",
    ".htm",
    *_OFFICE,
    *_TABLES,
    *_PICTURES,
    *_OTHER_OFFICE,
)


class Understood(NamedTuple):
    """A source's reading and, if the source was free text, that text."""

    reading: Reading
    brief: str = ""


def read(source: Source, *outputs: StrPath, category: str = "") -> Reading:
    """What a source says, as `make` understands it and takes it back.

    Each of `outputs` gets it as Markdown (.md) or JSON (.json), with any pictures that are not
    beside it already in `name-pictures/`.
    """
    paths = [Path(output) for output in outputs]
    for path in paths:
        if path.suffix.lower() not in (*_MARKDOWN, ".json") or path.is_dir():
            raise InputError(f"Cannot write {path}; name a file that ends in .md or .json.")
    with recording_reads() as inputs:
        reading = understand(source, category=category).reading
    inputs |= source.inputs if isinstance(source, Result) else set()
    files = {name: data for path in paths for name, data in _files(reading, path, inputs).items()}
    refuse_overwriting(list(files), inputs)
    write_all(files)
    return reading


def understand(
    source: Source, pictures: Mapping[str, Asset] = {}, *, category: str = ""
) -> Understood:
    """Read a source, with its sums worked out. `pictures` join its own, and may be named by it."""
    from anypage.resources.catalog.categories import find_category

    category = category and find_category(category).name
    base = Path(source).parent if isinstance(source, os.PathLike) else None
    reading, brief = _read(source, base, category)
    content = replace(reading.content, category=category or reading.content.category)
    known = {**reading.pictures, **pictures}
    named = (part.image for part in parts_of(content) if not isinstance(part, Block))
    linked = [name for name in dict.fromkeys(named) if name and name not in known]
    limits.enforce(len(linked), limits.MAX_LINKED_PICTURES, "pictures in the source", "split it")
    reading = replace(reading, content=content, pictures=load_linked(linked, base) | known)
    return Understood(summed(reading), brief)


def category_for(
    source: Source, outputs: Iterable[StrPath] = (), canvas: Canvas | None = None
) -> str:
    """A deck's category, if Markdown or Word in sections is to be saved as slides or set at 16:9.

    A text that states its category keeps it, and a list of prices is a board for a screen.
    """
    is_pptx = any(Path(output).suffix.lower() == ".pptx" for output in outputs)
    if not (_is_slide(canvas) if canvas else is_pptx) or not _is_sectioned(source):
        return ""
    blocks = _read(source, None, "").reading.content.blocks
    priced = sum(block.role == "priced" for block in blocks)
    sections = sum(bool(block.heading) for block in blocks)
    return "presentation" if sections > 1 and 2 * priced < sections else ""


def _is_slide(canvas: Canvas) -> bool:
    return math.isclose(canvas.width / canvas.height, 16 / 9, rel_tol=0.01)


def _is_sectioned(source: Source) -> bool:
    """Whether a source is Word, or Markdown that leaves its category open."""
    from anypage.reading.markdown import is_markdown, states_category

    if isinstance(source, os.PathLike):
        source = str(source), read_bytes(source)
    if isinstance(source, tuple):
        suffix = Path(source[0]).suffix.lower()
        if suffix not in (*_MARKDOWN, ".txt", ""):
            return suffix == ".docx"
        if source[1].startswith(b"PK"):
            return _OFFICE[".docx"] in source[1]
        source = decode_text(source[1], source[0])
    if not isinstance(source, str) or _HTML.match(source) or _JSON.match(source):
        return False
    return is_markdown(source) and not states_category(source)


def printable(texts: Iterable[str], limit: int = limits.MAX_TEXT_CHARS) -> list[str]:
    """Texts within the limit, without terminal colour codes and other unprintable controls."""
    texts = list(texts)
    limits.enforce(sum(map(len, texts)), limit, "characters", "split it into several documents")
    if any("\ud800" <= character <= "\udfff" for character in set("".join(texts))):
        raise InputError("The text is not valid Unicode; save it in a file and pass that.")
    return [_CONTROLS.sub("", text) for text in texts]


def _read(source: Source, base: Path | None, category: str) -> Understood:
    if isinstance(source, str):
        return _read_text(source, "", None, category)
    if isinstance(source, os.PathLike):
        return _read_file(str(source), read_bytes(source), base, category)
    if isinstance(source, tuple):
        return _read_file(*source, None, category)
    if isinstance(source, Result):
        return Understood(load_document(source).reading)
    if isinstance(source, Reading):
        return Understood(replace(source, content=checked(source.content)))
    if isinstance(source, Content):
        return Understood(Reading(checked(source)))
    if isinstance(source, Mapping):
        return Understood(Reading(from_json(source)))
    raise InputError(f"{source!r:.40} is not a source; give text, a Path or a Content.")


def _read_file(name: str, data: bytes, base: Path | None, category: str) -> Understood:
    suffix = Path(name).suffix.lower()
    if data.startswith(b"PK"):
        suffix = next((kind for kind, part in _OFFICE.items() if part in data), suffix)
    if suffix in (*_OFFICE, *_TABLES):
        from anypage.reading.office import read_docx, read_pptx, read_spreadsheet

        if suffix == ".pptx":
            return Understood(read_pptx(data, name))
        reader = read_docx if suffix == ".docx" else read_spreadsheet
        return Understood(reader(data, name, category))
    if suffix in _PICTURES or data.startswith(b"%PDF-"):
        from anypage import derendering

        drafts = derendering.derender(DerenderRequest(data, name, None, None))
        return Understood(load_document(Result.of_drafts(list(drafts))).reading)
    if suffix in _OTHER_OFFICE:
        raise InputError(
            f"{name} is in a format that is not read; save it as .docx, .pptx or .xlsx."
        )
    return _read_text(decode_text(data, name), suffix, base, category)


def _read_text(text: str, suffix: str, base: Path | None, category: str) -> Understood:
    if suffix in (".html", ".htm") or _HTML.match(text):
        return Understood(load_markup(text, base).reading)
    if suffix == ".json" or _JSON.match(text):
        return Understood(Reading(from_json(text)))
    from anypage.reading.markdown import is_markdown, read_markdown

    (text,) = printable([text], limits.MAX_MARKUP_CHARS)
    if not text.strip():
        raise InputError("The brief is empty; say what the page is for and what goes on it.")
    if is_markdown(text, is_named_so=suffix in _MARKDOWN):
        return Understood(read_markdown(text, category=category))
    limits.enforce(len(text), limits.MAX_TEXT_CHARS, "characters", "give it Markdown headings")
    from anypage.reading import tagger

    tagger.warm_up()  # it loads while the rest of the reader is imported
    from anypage.reading.briefs import read_brief

    return Understood(read_brief(text, category=category), text)


def _files(reading: Reading, path: Path, inputs: set[Path]) -> dict[Path, bytes]:
    """The content as a file at `path`, and the files of the pictures that it names."""
    from anypage.reading.markdown import write_markdown

    files: dict[Path, bytes] = {}
    read = {file.resolve() for file in inputs}
    folder = "-".join([*re.findall(r"\w+", path.stem), "pictures"])

    def placed(part: _Part) -> _Part:
        key = getattr(part, "image", "")
        if key not in reading.pictures or (path.parent / key).resolve() in read:
            return part
        picture = reading.pictures[key]
        stem = "-".join(re.findall(r"\w+", Path(key[-200:]).stem))[:60] or picture.digest
        name = Path(picture.file_name).with_stem(stem).name.replace(".jpeg", ".jpg")
        if any(f.name.lower() == name.lower() and d != picture.data for f, d in files.items()):
            name = picture.file_name
        files[path.parent / folder / name] = picture.data
        return replace(part, image=f"{folder}/{name}")

    content = map_parts(reading.content, placed)
    text = f"{to_json(content)}\n" if path.suffix.lower() == ".json" else write_markdown(content)
    return {path: text.encode()} | files
