"""Scoring a batch of outputs against their cases."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from anypage.browser import measure_each, screenshots
from anypage.core.document import Asset, Page
from anypage.core.errors import InputError, PageError
from anypage.core.pictures import open_image, read_picture
from anypage.evaluation.blocks import find_blocks
from anypage.evaluation.cases import Case
from anypage.evaluation.geometry import alignment, overlap
from anypage.evaluation.judge import judge
from anypage.evaluation.metrics import Scores
from anypage.evaluation.outputs import Output
from anypage.evaluation.reading import reading_scores
from anypage.evaluation.scoring import by_digest, layout_scores, likeness_scores, placed_score
from anypage.evaluation.threads import in_threads
from anypage.models import Chat
from anypage.quality import inspect

if TYPE_CHECKING:
    from anypage.evaluation.encoder import Encoder

_THUMBNAIL_SIDE = 640
_METRICS_VERSION = 3  # raise it when a metric is added or changed: stored pages are scored again


@dataclass
class Assessment:
    """One output's scores and kinds of fault, or the `error` that leaves it without any."""

    case: Case
    output: Output
    error: str = ""
    scores: Scores = field(default_factory=dict)
    faults: tuple[str, ...] = ()
    thumbnail: bytes = b""


class Assessor:
    """Computes every metric that the task, the kind of output, the judge and the encoder allow."""

    def __init__(self, chat: Chat | None, encoder: "Encoder | None") -> None:
        self._judge, self._encoder = chat, encoder
        #: Stored scores are good for as long as this stays the same.
        self.identity = (
            f"metrics={_METRICS_VERSION} judge={chat and chat.name} "
            f"encoder={encoder and encoder.metric}"
        )

    def assess(self, cases: Sequence[Case], outputs: Sequence[Output]) -> list[Assessment]:
        """An assessment of each output."""
        batch = [Assessment(c, o, o.error) for c, o in zip(cases, outputs, strict=True)]
        _measure(batch)
        list(in_threads(self._look_at, [item for item in batch if not item.error]))
        if self._judge:
            _rate(self._judge, [item for item in batch if not item.error])
        return batch

    def _look_at(self, item: Assessment) -> None:
        """Add the thumbnail and, for `derender`, the likeness to the reference."""
        output = item.output
        # The reference goes first: its trouble is no failure of the system.
        reference = item.case.inked if item.case.selection.task == "derender" else None
        try:
            if output.picture:
                item.thumbnail = _shrunk(output.picture.data)
                if reference and self._encoder:
                    shots = output.picture.data, reference.screenshot
                    pair = (open_image(shot).convert("RGB") for shot in shots)
                    item.scores[self._encoder.metric] = self._encoder.similarity(*pair)
            elif output.page:
                item.thumbnail = thumbnail(output.page)
                if reference:
                    inked = find_blocks(output.page)
                    item.scores |= likeness_scores(inked, reference, self._encoder)
        except (InputError, PageError) as error:
            item.error, item.scores, item.faults = str(error), {}, ()


def thumbnail(page: Page) -> bytes:
    """A small JPEG of a page with all that overflows it."""
    scale = min(1.0, _THUMBNAIL_SIDE / max(page.canvas.width, page.canvas.height))
    return next(screenshots([page], scale=scale, full_page=True, kind="jpeg"))


def _shrunk(picture: bytes) -> bytes:
    image = open_image(picture).convert("RGB")
    image.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


def _measure(batch: Sequence[Assessment]) -> None:
    pages = [(item, item.output.page) for item in batch if item.output.page]
    for (item, page), layout in zip(pages, measure_each([p[1] for p in pages]), strict=True):
        if isinstance(layout, PageError):
            item.error = str(layout)
            continue
        layout, goal = by_digest(page, layout), item.case.goal
        if (boxes := item.output.boxes) is None:
            item.scores = layout_scores(layout, goal)
            item.faults = tuple(sorted({fault.code for fault in inspect(layout)}))
        else:
            # Flat boxes lie on a fixed canvas, for which the paper's Height is 0.
            geometry = overlap(boxes, layout.canvas), alignment(boxes, layout.canvas)
            item.scores = dict(zip(("overlap", "alignment"), geometry, strict=True), height=0.0)
            item.scores |= placed_score(layout, goal)
        item.scores |= reading_scores(layout, item.case.meaning)
        if item.case.selection.task == "make" and (facts := item.case.entry.facts):
            shown = _plain("".join(text.text for text in layout.texts))
            item.scores["facts"] = sum(_plain(fact) in shown for fact in facts) / len(facts)


def _plain(text: str) -> str:
    return "".join(text.casefold().split())


def _rate(chat: Chat, batch: Sequence[Assessment]) -> None:
    intentions = [
        case.entry.intention or case.entry.brief if case.selection.task == "make" else ""
        for case in (item.case for item in batch)
    ]
    for item, scores in zip(batch, judge(chat, [*_as_delivered(batch)], intentions), strict=True):
        item.scores |= scores


def _as_delivered(batch: Sequence[Assessment]) -> Iterator[Asset]:
    """Each output as a picture of its canvas, so the judge sees overflow cut off."""
    drawn = (item.output.page for item in batch if not item.output.picture)
    shots = screenshots(filter(None, drawn), kind="jpeg")
    for item in batch:
        yield item.output.picture or read_picture(next(shots))
