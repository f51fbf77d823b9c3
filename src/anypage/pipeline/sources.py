"""Reading any source into content, and writing that content for a person to correct."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.addresses import map_parts, parts_of
from anypage.core.content import Block, Content, Figure, Item
from anypage.core.content_json import checked, from_json, to_json
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.files import StrPath, decode_text, read_bytes, recording_reads, write_all
from anypage.core.reading import Reading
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
_OFFICE = {".docx": b"word/document.xml", ".pptx": b"ppt/presentation.xml"}
_PICTURES = (".pdf", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".heic")
_OTHER_OFFICE = (".doc", ".odt", ".rtf", ".pages", ".ppt", ".odp", ".key")
_SHEETS = (".xlsx", ".xls", ".ods")
#: The endings by which a word on the command line is known to name a file.
SUFFIXES = (
    *_MARKDOWN,
    ".txt",
    ".json",
    ".html",
    ".htm",
    *_OFFICE,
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


def category_for(source: Source, outputs: Iterable[StrPath]) -> str:
    """A deck's category, if a file of sections and of no known kind is to be saved as slides."""
    is_text = isinstance(source, os.PathLike) and Path(source).suffix.lower() in (
        *_MARKDOWN,
        ".docx",
    )
    if not is_text or not any(Path(output).suffix.lower() == ".pptx" for output in outputs):
        return ""
    content = _read(source, None, "").reading.content
    sections = sum(bool(block.heading) for block in content.blocks)
    return "presentation" if sections > 1 and not content.category else ""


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
    if suffix in _OFFICE:
        from anypage.reading.office import read_docx, read_pptx

        return Understood((read_docx if suffix == ".docx" else read_pptx)(data, name))
    if suffix in _PICTURES:
        raise InputError(f"{name} has no text to read; make a page of it with `anypage derender`.")
    if suffix in _OTHER_OFFICE:
        raise InputError(f"{name} is in a format that is not read; save it as .docx or .pptx.")
    if suffix in _SHEETS:
        raise InputError(f"{name} is a spreadsheet; give it to `anypage fill` with a template.")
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
        files[path.parent / folder / picture.file_name] = picture.data
        return replace(part, image=f"{folder}/{picture.file_name}")

    content = map_parts(reading.content, placed)
    text = f"{to_json(content)}\n" if path.suffix.lower() == ".json" else write_markdown(content)
    return {path: text.encode()} | files
