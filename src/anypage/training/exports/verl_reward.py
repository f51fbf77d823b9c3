"""veRL's entry to the HARL reward. An export holds a copy, beside the pictures that it reads."""

from pathlib import Path

import msgspec

from anypage.core.canvas import Canvas
from anypage.core.files import read_bytes
from anypage.core.pictures import read_picture
from anypage.quality.reward import Curve
from anypage.training.rollouts import RewardKind, Target, measure_replies


class GroundTruth(msgspec.Struct, frozen=True):
    """A Target whose pictures are paths, relative to this file."""

    canvas: Canvas
    texts: tuple[str, ...]
    pictures: list[str]
    intention: str = ""
    reference: str = ""


def compute_score(
    solution_str: str, ground_truth: str, kind: RewardKind, gamma: float, alpha: float, **_: object
) -> dict[str, float]:
    """The `score` of one response, and statistics. Threads may call it at the same time."""
    truth = msgspec.json.decode(ground_truth, type=GroundTruth)
    pictures = (read_picture(read_bytes(Path(__file__).parent / path)) for path in truth.pictures)
    target = Target(truth.canvas, truth.texts, (*pictures,), truth.intention, truth.reference)
    [rollout] = measure_replies([solution_str], [target])
    return {"score": rollout.reward(kind, Curve(gamma, alpha)), **rollout.statistics()}
