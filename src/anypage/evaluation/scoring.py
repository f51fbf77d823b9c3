"""The metrics of one page, which is never repaired first."""

from collections.abc import Mapping
from importlib import import_module
from os import PathLike
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from anypage.browser import warm_up
from anypage.core.document import Page
from anypage.core.errors import InputError
from anypage.core.extras import require
from anypage.core.files import StrPath
from anypage.core.layout import Layout
from anypage.core.pictures import open_image, read_picture
from anypage.evaluation.geometry import alignment, elements_of, overlap
from anypage.evaluation.metrics import Scores
from anypage.evaluation.reading import asked_in, reading_scores, shown_meaning
from anypage.evaluation.threads import in_threads
from anypage.pipeline.inputs import PageSource, Size, load_elements, load_page, load_pictures
from anypage.pipeline.result import Result
from anypage.quality import is_sound
from anypage.quality.goal import Goal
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

    `against` is a reference page and adds Block, Text, Position, Color, Headline and Order; `clip`
    then names an image encoder. `elements` is what `compose` was given, and adds the share placed
    once. The reward holds the page to its `elements`, or else its `intention`, or else to being a
    copy of `against`. A `model` with vision adds the five judge scores, and Intention.
    """
    if clip and against is None:
        raise InputError("An image encoder compares two pages; name the reference with --against.")
    if isinstance(against, str | PathLike) and Path(against).suffix.lower() in _PICTURES:
        raise InputError(
            f"{against} has no text blocks to match; give the HTML page that it was rendered from."
        )
    goal = _elements_goal(elements) if elements else Goal(intention=intention)
    likeness: Scores = {}
    if against is None:
        warm_up()
        own = load_page(page, size)
    else:
        own, reference, likeness = _compare(page, size, against, clip)
        goal = goal if elements else replace(goal, reference=reference)
        meaning = shown_meaning(reference)
        meaning = asked_in(meaning, intention) if intention else meaning
        likeness = reading_scores(own.layout, meaning) | likeness
    scores = layout_scores(by_digest(own.page, own.layout), goal, curve) | likeness
    if model is not None:
        from anypage.evaluation.judge import judge
        from anypage.models import open_model
        from anypage.pipeline.models import settings_of

        picture = read_picture(own.to_bytes("jpg"))
        scores |= judge(open_model(settings_of(model)), [picture], [intention])[0]
    return scores


def _compare(
    page: PageSource, size: Size, against: PageSource, clip: str | None
) -> tuple[Result, Layout, Scores]:
    """The page, the reference's layout, and their likeness. The two are worked on at once."""
    require_matching()
    warm_up(2)
    import_module("anypage.evaluation.matching")  # SciPy loads while the browser starts
    from anypage.evaluation.blocks import find_blocks
    from anypage.evaluation.encoder import Encoder

    def opened(source: tuple[PageSource, Size]) -> "tuple[Result, Inked]":
        result = load_page(*source)
        return result, find_blocks(result.page)

    (own, prediction), (other, reference) = in_threads(opened, [(page, size), (against, None)])
    encoder = Encoder(clip) if clip else None
    return own, other.layout, likeness_scores(prediction, reference, encoder)


def require_matching() -> None:
    """Name the extra to install if pages cannot be compared with a reference."""
    require("eval", "cv2", "cydifflib", "scipy")


def layout_scores(layout: Layout, goal: Goal, curve: Curve = DEFAULT_CURVE) -> Scores:
    """Every metric that needs only the page's layout and what it was asked for."""
    elements = elements_of(layout)
    return {
        "height": height(layout),
        "overflows": float(height(layout) > 0),
        "overlap": overlap(elements, layout.canvas),
        "alignment": alignment(elements, layout.canvas),
        **({"type_size": median(text.size for text in layout.texts)} if layout.texts else {}),
        "sound": float(is_sound(layout)),
        **placed_score(layout, goal),
        "reward": reward(layout, goal, curve=curve),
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


def placed_score(layout: Layout, goal: Goal) -> Scores:
    """The share of the goal's elements placed exactly once, if it has any."""
    if not goal.has_elements:
        return {}
    return {"placed": placement(layout, goal.texts, goal.pictures).share}


def by_digest(page: Page, layout: Layout) -> Layout:
    """The layout with each of the page's own pictures known by its content, not by its name."""
    digests = {name: asset.digest for name, asset in page.assets.items()}
    pictures = tuple(replace(p, src=digests.get(p.src, p.src)) for p in layout.pictures)
    return replace(layout, pictures=pictures)


def _elements_goal(elements: StrPath | Mapping[str, Any]) -> Goal:
    given, base = load_elements(elements)
    pictures = load_pictures(given.images, base).values()
    return Goal(tuple(map(str, given.texts)), tuple(picture.digest for picture in pictures))
