"""The image stage: a picture for each placeholder, and every picture as the PNG that is stored."""

import secrets
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from anypage.art import Wanted, fill_placeholders, open_source
from anypage.browser.vectors import rasterise_each
from anypage.core.document import Asset
from anypage.core.errors import ModelError
from anypage.core.pictures import SVG, encode_image, open_image
from anypage.synthesis.attempts import Attempt, Stage

# Pages whose pictures are requested at once. A local pipeline paints one picture at a time.
_LIMITS = {"diffusers": 1, "openai": 2}
_LONGEST_DRAWING = 1600
_source = lru_cache(maxsize=1)(open_source)


def checked_source(spec: str | None) -> str:
    """An image source's name as any process can open it. Raises InputError if it is none."""
    _source.cache_clear()
    if spec and Path(spec).expanduser().is_dir() and spec != "art":
        spec = str(Path(spec).expanduser().resolve())
    _source(spec or "art")
    return spec or "art"


def uses_model(spec: str) -> bool:
    return spec.partition(":")[0] in _LIMITS


def source_name(spec: str) -> str:
    """The source without the folders that lead to it, which a published dataset must not show."""
    kind, colon, name = spec.partition(":") if uses_model(spec) else ("", "", spec)
    return kind + colon + (Path(name).name if Path(name).is_absolute() else name)


def stages(spec: str, gpus: float) -> list[Stage]:
    limit = _LIMITS.get(spec.partition(":")[0])
    return [Stage(partial(illustrate, spec=spec), limit, gpus if limit else 0), Stage(encode)]


def illustrate(attempts: Sequence[Attempt], *, spec: str) -> list[Attempt]:
    """Fill each page's placeholders. The source batches a page's pictures and caches them."""
    return [_illustrated(attempt, spec) for attempt in attempts]


def encode(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Turn every picture into a PNG. A page's own SVG gets the pixels that it is shown with."""
    drawings = [
        (asset, _longest_side(asset, attempt.zooms.get(name)))
        for attempt in attempts
        for name, asset in attempt.draft.assets.items()
        if asset.mime == SVG
    ]
    drawn = rasterise_each(drawings)
    return [_with_pngs(attempt, drawn) for attempt in attempts]


def _illustrated(attempt: Attempt, spec: str) -> Attempt:
    source = _source(spec)
    try:
        document = fill_placeholders(attempt.draft, source, attempt.seed)
    except ModelError as error:
        # If a harmless picture that no cache holds fails too, the source is down: the run stops.
        source.make([Wanted("A green hill", 64, 64, secrets.randbits(31))])
        return attempt.rejected("image", str(error))
    if document is attempt.draft:
        return attempt
    return replace(attempt, document=document).noting(images=source_name(spec))


def _longest_side(drawing: Asset, zoom: float | None) -> int | None:
    side = max(drawing.width, drawing.height)
    return min(round(side * zoom), _LONGEST_DRAWING) if zoom else None


def _with_pngs(attempt: Attempt, drawn: Iterator[Asset]) -> Attempt:
    def png(picture: Asset) -> Asset:
        if picture.mime == SVG:
            return next(drawn)
        return picture if picture.mime == "image/png" else encode_image(open_image(picture.data))

    assets = {name: png(asset) for name, asset in attempt.draft.assets.items()}
    return replace(attempt, document=replace(attempt.draft, assets=assets))
