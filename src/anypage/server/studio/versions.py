"""One state of a document in the studio, and how it is kept on disk."""

import zlib
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from anypage.browser import measure
from anypage.core.document import Asset, Document
from anypage.core.fault import Fault
from anypage.core.files import write_atomically
from anypage.core.layout import Layout
from anypage.pipeline.designing import can_redesign
from anypage.pipeline.report import Report
from anypage.pipeline.result import Result
from anypage.server.studio.markup_edits import marked, unmarked


class Version(Struct, frozen=True):
    """Edits change the `source`, and what is `shown` is fitted from that afresh each time.

    So nothing that fitting did to make room outlives the need for it. A `designed` source has the
    design that the user chose, even while another stands in for it. If it cannot be set at all,
    `problem` says why, and the last pages that could be are shown.
    """

    source: Document
    shown: Document
    designed: bool
    faults: tuple[Fault, ...] = ()
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    problem: str = ""
    layouts: tuple[Layout, ...] = ()  # not kept on disk

    @classmethod
    def of(cls, report: Report, earlier: "Version | None" = None) -> "Version":
        """A document as it stands. What it shares with an `earlier` version keeps its marks."""
        designed = can_redesign(report.document)
        before = earlier.source if earlier and not earlier.designed else None
        document = report.document if designed else marked(report.document, before)
        left_out = report.left_out or (earlier.left_out if earlier else ())
        found = (report.faults, report.notes, left_out)
        return cls(document, document, designed, *found, layouts=report.layouts)

    def result(self) -> Result:
        """What is shown, ready to be saved or exported."""
        document = unmarked(self.shown)
        layouts = self.layouts or tuple(measure(document.pages))
        return Result((Report(document, layouts, self.faults),))


class Pictures:
    """A folder of pictures and fonts, each named by its digest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def store(self, asset: Asset) -> str:
        """Keep an asset, and return its name."""
        if not (self.folder / asset.file_name).exists():
            write_atomically(self.folder / asset.file_name, asset.data)
        return asset.file_name

    def encode(self, version: Version) -> tuple[bytes, set[str]]:
        """A version as bytes, and the names of the assets that were stored for it."""
        names = set()

        def emptied(asset: Asset) -> Asset:
            names.add(self.store(asset))
            return replace(asset, data=b"")

        data = msgspec.msgpack.encode(replace(_with_assets(version, emptied), layouts=()))
        return zlib.compress(data, 1), names

    def decode(self, data: bytes) -> Version:
        """The version that `encode` was given."""
        loaded: dict[str, Asset] = {}

        def filled(asset: Asset) -> Asset:
            if (name := asset.file_name) not in loaded:
                loaded[name] = replace(asset, data=(self.folder / name).read_bytes())
            return loaded[name]

        return _with_assets(msgspec.msgpack.decode(zlib.decompress(data), type=Version), filled)


def _with_assets(version: Version, change: Callable[[Asset], Asset]) -> Version:
    def each(assets: dict[str, Asset]) -> dict[str, Asset]:
        return {name: change(asset) for name, asset in assets.items()}

    def within(document: Document) -> Document:
        pages = tuple(replace(page, assets=each(page.assets)) for page in document.pages)
        if (design := document.design) and design.brand.logo:
            design = replace(design, brand=replace(design.brand, logo=change(design.brand.logo)))
        return replace(document, pages=pages, design=design, pictures=each(document.pictures))

    return replace(version, source=within(version.source), shown=within(version.shown))
