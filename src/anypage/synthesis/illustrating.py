"""The image stage: a picture for each placeholder, and every picture as the PNG that is stored."""

import secrets
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from anypage.core.document import Asset
from anypage.core.errors import ModelError
from anypage.core.pictures import SVG, encode_image, open_image
from anypage.engines.model.previews import rasterise
from anypage.images import Wanted, fill_placeholders, open_source
from anypage.synthesis.attempts import Attempt, Stage

# Pages whose pictures are requested at once. A local pipeline paints one picture at a time.
_LIMITS = {"diffusers": 1, "openai": 2}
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
    """Turn every picture into a PNG of the same size, so that nothing moves."""
    pages = (attempt.draft for attempt in attempts)
    encoded = (replace(p, assets={n: _png(a) for n, a in p.assets.items()}) for p in pages)
    return [replace(a, document=page) for a, page in zip(attempts, encoded, strict=True)]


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


def _png(picture: Asset) -> Asset:
    if picture.mime == SVG:
        return rasterise(picture)
    return picture if picture.mime == "image/png" else encode_image(open_image(picture.data))
