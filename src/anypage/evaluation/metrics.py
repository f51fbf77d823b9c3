"""The names of the metrics, and how each is shown."""

from typing import Literal, NamedTuple

from anypage.quality.height import NO_PAGE_HEIGHT

CLIP_MODEL = "openai/clip-vit-base-patch32"

#: Scores by metric name. A metric that was not computed has no entry.
Scores = dict[str, float]


class Metric(NamedTuple):
    """`origin` says whose definition it is: a reading is ours, of something left undefined."""

    label: str
    origin: Literal["paper", "reading", "ours"]
    worst: float | None  # what a failed generation scores; None if there is no worst value
    lower_is_better: bool = False
    digits: int = 3

    @property
    def ranks(self) -> bool:
        """Whether one end of it is better. Type size only describes a page."""
        return self.lower_is_better or self.worst is not None


METRICS = {
    "block": Metric("Block", "paper", 0),
    "text": Metric("Text", "paper", 0),
    "position": Metric("Position", "paper", 0),
    "color": Metric("Color", "paper", 0),
    "clip": Metric("CLIP", "paper", 0),
    "layout": Metric("Layout", "reading", 1, digits=2),
    "image": Metric("Image", "reading", 1, digits=2),
    "typography": Metric("Typography", "reading", 1, digits=2),
    "content": Metric("Content", "reading", 1, digits=2),
    "innovation": Metric("Innovation", "reading", 1, digits=2),
    "intention": Metric("Intention", "reading", 1, digits=2),
    "overlap": Metric("Overlap", "reading", None, True, 4),
    "alignment": Metric("Alignment", "reading", None, True, 4),
    "height": Metric("Height", "reading", NO_PAGE_HEIGHT, True),
    "overflows": Metric("Overflows", "ours", 1, True),
    "type_size": Metric("Type size (px)", "ours", None, digits=1),
    "sound": Metric("Sound", "ours", 0),
    "placed": Metric("Placed once", "ours", 0),
    "facts": Metric("Facts shown", "ours", 0),
    "headline": Metric("Headline", "ours", 0),
    "order": Metric("Reading order", "ours", 0),
    "pairing": Metric("Values paired", "ours", 0),
    "paper_reward": Metric("Paper reward", "reading", 0),
    "reward": Metric("Reward", "ours", 0),
    "failed": Metric("Failed", "ours", 1, True),
}


def metric(name: str) -> Metric:
    """A listed metric, or the similarity under an image encoder other than the paper's."""
    return METRICS.get(name) or Metric(f"Similarity ({name.partition(':')[2]})", "ours", 0)
