"""The metrics of one page, which is never repaired first."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from anypage.browser import warm_up
from anypage.core.document import Asset, Page
from anypage.core.errors import InputError
from anypage.core.extras import require
from anypage.core.files import StrPath
from anypage.core.layout import Layout
from anypage.core.pictures import open_image, read_picture
from anypage.evaluation.geometry import alignment, elements_of, overlap
from anypage.evaluation.metrics import Scores
from anypage.pipeline.inputs import PageSource, Size, load_elements, load_page, load_pictures
from anypage.pipeline.result import Result
from anypage.quality import is_sound
from anypage.quality.height import height
from anypage.quality.placement import placement
from anypage.quality.reward import DEFAULT_CURVE, Curve, paper_reward, reward

if TYPE_CHECKING:
    from anypage.evaluation.blocks import Inked
    from anypage.evaluation.encoder import Encoder
    from anypage.models import ModelSettings

_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".pdf")


def score(
    page: PageSource,
    *,
    against: PageSource | None = None,
    elements: StrPath | Mapping[str, Any] | None = None,
    size: Size = None,
    clip: str | None = None,
    model: "str | ModelSettings | None" = None,
    intention: str = "",
    curve: Curve = DEFAULT_CURVE,
) -> Scores:
    """A page's layout metrics and rewards, by name. A metric that was not computed is absent.

    `against` is a reference page and adds Block, Text, Position and Color; `clip` then names an
    image encoder. `elements` is what `compose` was given, and adds the share placed once. A `model`
    with vision adds the five judge scores, and Intention if it is told the `intention`.
    """
    if intention and model is None:
        raise InputError("Intention is rated by a vision model; name one with --model.")
    if clip and against is None:
        raise InputError("An image encoder compares two pages; name the reference with --against.")
    if isinstance(against, str | PathLike) and Path(against).suffix.lower() in _PICTURES:
        raise InputError(
            f"{against} has no text blocks to match; give the HTML page that it was rendered from."
        )
    warm_up()
    own = load_page(page, size)
    scores = layout_scores(own.layout, _placed(own, elements) if elements else None, curve)
    if against is not None:
        require_matching()
        from anypage.evaluation.blocks import find_blocks
        from anypage.evaluation.encoder import Encoder

        prediction, reference = find_blocks([own.page, load_page(against).page])
        scores |= likeness_scores(prediction, reference, Encoder(clip) if clip else None)
    if model is not None:
        from anypage.evaluation.judge import judge
        from anypage.models import open_model
        from anypage.pipeline.models import settings_of

        picture = read_picture(own.to_bytes("jpg"))
        scores |= judge(open_model(settings_of(model)), [picture], [intention])[0]
    return scores


def require_matching() -> None:
    """Name the extra to install if pages cannot be compared with a reference."""
    require("eval", "scipy", "cydifflib")


def layout_scores(layout: Layout, placed: float | None, curve: Curve = DEFAULT_CURVE) -> Scores:
    """Every metric that needs no reference. `placed` is the share of elements placed once."""
    elements = elements_of(layout)
    return {
        "height": height(layout),
        "overflows": float(height(layout) > 0),
        "overlap": overlap(elements, layout.canvas),
        "alignment": alignment(elements, layout.canvas),
        **({"type_size": median(text.size for text in layout.texts)} if layout.texts else {}),
        "sound": float(is_sound(layout)),
        **({} if placed is None else {"placed": placed}),
        "reward": reward(layout, 1.0 if placed is None else placed, curve=curve),
        "paper_reward": paper_reward(layout, curve=curve),
    }


def likeness_scores(prediction: "Inked", reference: "Inked", encoder: "Encoder | None") -> Scores:
    """Design2Code's four block scores and, with an encoder, its image similarity."""
    from anypage.evaluation.encoder import without_text
    from anypage.evaluation.matching import match_blocks

    match = match_blocks(prediction.blocks, reference.blocks)
    scores = {name: getattr(match, name) for name in ("block", "text", "position", "color")}
    if encoder:
        # As in the original, only the prediction is masked with its boxes after merging.
        scores[encoder.metric] = encoder.similarity(
            without_text(open_image(prediction.screenshot), match.predicted),
            without_text(open_image(reference.screenshot), reference.blocks),
        )
    return scores


def placed_share(
    page: Page, layout: Layout, texts: Iterable[str], pictures: Iterable[Asset]
) -> float:
    """The share of elements placed exactly once. Pictures are known by content, not by name."""
    assets = page.assets
    shown = tuple(replace(p, src=assets[p.src].digest) for p in layout.pictures if p.src in assets)
    return placement(replace(layout, pictures=shown), texts, (p.digest for p in pictures)).share


def _placed(page: Result, elements: StrPath | Mapping[str, Any]) -> float:
    given, base = load_elements(elements)
    pictures = load_pictures(given.images, base).values()
    return placed_share(page.page, page.layout, map(str, given.texts), pictures)
