"""One row of the DocHTML layout: the official columns, then ours."""

from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from anypage.core.canvas import Canvas
from anypage.core.errors import InputError

if TYPE_CHECKING:
    import pyarrow

FORMAT_VERSION = 1
SPLITS = ("train", "val", "test")


class Row(Struct, frozen=True, kw_only=True):
    """One page. `html` has placeholder addresses; the other forms name its picture files."""

    idx: str
    page_id: str = ""
    variation: int = 0
    width: int
    height: int
    category: str = ""
    styles: tuple[str, ...] = ()
    moods: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    intention: str = ""
    description: str = ""
    score: float | None = None
    html: str
    html_with_assets: str = ""
    html_with_assets_permuted: str = ""  # files are numbered by their place in `element_input`
    html_abs: str | None = None
    html_abs_with_assets: str | None = None
    html_abs_with_assets_permuted: str | None = None
    num_images: int = 0
    image_filenames: tuple[str, ...] = ()
    element_image_order: tuple[int, ...] = ()  # input picture K is image_filenames[order[K]]
    intention_input: str = ""
    screenshot_input: str = ""
    element_input: str = ""
    # The official release has none of the rest.
    split: str = ""
    flat: str | None = None  # the flat-coordinate form, with the file names of `html_with_assets`
    meaning: str = ""  # `meaning.Meaning` as JSON, where the page was set from known content
    repaired: bool = False
    provenance: str = ""  # a JSON object
    format_version: int = FORMAT_VERSION

    @property
    def canvas(self) -> Canvas:
        return Canvas.of(self.width, self.height)


def read_row(record: dict[str, Any], split: str) -> Row:
    """The Row for a Parquet record. Unknown columns are ignored, and a null is an absent value."""
    known = {name: value for name, value in record.items() if value is not None}
    known.update(page_id=str(known.get("page_id", "")), split=split)
    try:
        row = msgspec.convert(known, Row, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(
            f"A row of the {split} split is not in the DocHTML layout ({error}); "
            "give a folder written by `anypage synth`, or the official release."
        ) from error
    if row.format_version > FORMAT_VERSION:
        raise InputError(
            f"This dataset has format version {row.format_version}, and this anypage reads up to "
            f"{FORMAT_VERSION}; upgrade anypage."
        )
    return row


def arrow_schema(kind: type[Struct]) -> "pyarrow.Schema":
    """A flat Struct's column types, fixed so that files with only nulls or empty lists agree."""
    import pyarrow as pa

    types = {
        str: pa.string(),
        str | None: pa.string(),
        int: pa.int64(),
        bool: pa.bool_(),
        float | None: pa.float64(),
        tuple[str, ...]: pa.list_(pa.string()),
        tuple[int, ...]: pa.list_(pa.int64()),
    }
    return pa.schema([(field.name, types[field.type]) for field in msgspec.structs.fields(kind)])
