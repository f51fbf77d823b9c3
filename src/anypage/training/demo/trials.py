"""Asking a tiny model for held-out pages, with or without the tricks that need no training."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median

from msgspec import Struct

from anypage.models import ModelSettings, open_model
from anypage.models.settings import LOCAL_PREFIX
from anypage.quality import is_sound
from anypage.quality.height import NO_PAGE_HEIGHT, height
from anypage.quality.reward import Curve
from anypage.training.cases import Case
from anypage.training.rollouts import Rollout, measure_replies

MAX_TOKENS = 36  # the longest notice takes 29
GENERATION_BATCH = 256
_FONT = re.compile(r"(?<=font:)\d+(?=px)")


class Trial(Struct, frozen=True):
    """One reply, and how its unrepaired page came out."""

    reply: str
    height: float = NO_PAGE_HEIGHT
    sound: bool = False
    kept: float = 0.0  # the share of its elements that it holds exactly once
    type_size: float | None = None  # the median, in pixels; None if it is no page

    @property
    def is_good(self) -> bool:
        return self.sound and self.kept == 1


def sampled(model: Path, cases: Sequence[Case], seed: int, *, greedy: bool = False) -> list[Trial]:
    """One reply for each case, sampled as `--model hf:` samples unless it is `greedy`."""
    replies = _replies(model, cases, seed, greedy)
    return list(map(_trial, replies, _measured(replies, cases)))


def best_of(model: Path, cases: Sequence[Case], seed: int, count: int, curve: Curve) -> list[Trial]:
    """For each case, the reply of `count` that earns the highest reward."""
    repeated = [case for case in cases for _ in range(count)]
    replies = _replies(model, repeated, seed, greedy=False)
    judged = list(zip(replies, _measured(replies, repeated), strict=True))
    groups = (judged[start : start + count] for start in range(0, len(judged), count))
    return [_trial(*max(group, key=lambda pair: pair[1].reward(curve=curve))) for group in groups]


def scaled(trials: Sequence[Trial], cases: Sequence[Case], factor: float) -> list[Trial]:
    """The same replies, with all their type larger or smaller by one factor."""
    replies = [_FONT.sub(lambda size: f"{int(size[0]) * factor:.2f}", t.reply) for t in trials]
    return list(map(_trial, replies, _measured(replies, cases)))


def type_size(trials: Sequence[Trial]) -> float:
    """The mean over the replies that are pages; 1 if there are none, so that it can divide."""
    return fmean([trial.type_size for trial in trials if trial.type_size] or [1.0])


def _replies(model: Path, cases: Sequence[Case], seed: int, greedy: bool) -> list[str]:
    settings = ModelSettings(
        f"{LOCAL_PREFIX}{model}",
        max_tokens=MAX_TOKENS,
        concurrency=GENERATION_BATCH,
        temperature=0 if greedy else None,
    )
    replies = open_model(settings).complete([case.messages for case in cases], seed=seed)
    return [reply.text for reply in replies]


def _measured(replies: Sequence[str], cases: Sequence[Case]) -> list[Rollout]:
    return measure_replies(replies, [case.target for case in cases])


def _trial(reply: str, rollout: Rollout) -> Trial:
    if not (layout := rollout.layout) or not layout.texts:
        return Trial(reply)
    size = median(text.size for text in layout.texts)
    return Trial(reply, height(layout), is_sound(layout), rollout.placed, size)
