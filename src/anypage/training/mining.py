"""Mining hard cases for HARL (section 4.1 of the paper)."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from anypage.core.progress import track
from anypage.dataset import Dataset
from anypage.models import Chat, ModelSettings, open_model
from anypage.models.settings import LOCAL_PREFIX
from anypage.quality.height import height
from anypage.training.cases import HARD_FILE, HardCases, Key, Split
from anypage.training.rollouts import measure_replies
from anypage.training.runs import Run, Summary, write_record
from anypage.training.settings import Mine

_CHUNK = 256  # cases between saves
# Cases are found with the sampling that HARL will use on them.
_TEMPERATURE = 1.0


class _Deviation(Struct, frozen=True, order=True, array_like=True):
    """Cases rank by overflow, then by what a screenshot misses: clipping and stopping short."""

    height: float
    unseen: float
    rendered: bool
    idx: str


def run(settings: Mine) -> Summary:
    """Rank the training rows by how far the model's page is off, and keep the worst."""
    split = Split(Dataset(settings.data))
    output = Run(settings)
    if summary := output.summary:
        return summary
    chat = _open(settings)
    keys = split.choose([settings.task], limit=settings.limit, seed=settings.seed)
    found: list[_Deviation] = []
    for start in track(range(0, len(keys), _CHUNK), f"Mining, {_CHUNK} pages at a time"):
        measure = partial(
            _measure, chat, split, keys[start : start + _CHUNK], settings.seed + start
        )
        found += output.remembered(f"measured/{start}.json", list[_Deviation], measure)
    kept = sorted(found, reverse=True)[: settings.keep]
    write_record(output.folder / HARD_FILE, HardCases({case.idx: case.height for case in kept}))
    return output.finish(
        {
            "measured": len(found),
            "not_rendered": sum(not case.rendered for case in found),
            "overflowing": sum(case.rendered and case.height > 0 for case in found),
            "kept": len(kept),
        }
    )


def _open(settings: Mine) -> Chat:
    local = LOCAL_PREFIX + settings.model.removeprefix(LOCAL_PREFIX)
    return open_model(
        ModelSettings(
            settings.model if settings.base_url else local,
            settings.base_url or None,
            max_tokens=settings.max_tokens,
            temperature=_TEMPERATURE,
            concurrency=settings.concurrency,
        )
    )


def _measure(chat: Chat, split: Split, keys: Sequence[Key], seed: int) -> list[_Deviation]:
    cases = [split.case(key) for key in keys]
    replies = chat.complete([case.messages for case in cases], seed=seed)
    rollouts = measure_replies([r.text for r in replies], [case.target for case in cases])
    return [
        _Deviation(height(layout), abs(content_ratio(layout) - 1), True, case.idx)
        if (layout := rollout.layout)
        else _Deviation(1.0, 1.0, False, case.idx)  # no page is off by a whole canvas
        for case, rollout in zip(cases, rollouts, strict=True)
    ]
