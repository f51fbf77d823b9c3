"""Finding and reading lines of text with the two networks that ship in RapidOCR's wheel.

They are run directly, because the place and confidence of every character are needed.
"""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from msgspec import Struct

from anypage.core.layout import Box
from anypage.derendering.frames import (
    Array,
    Patch,
    commonest,
    distance,
    runs,
    turn,
    turned,
    window,
)

_DETECTION_PIXELS = (600_000, 1_700_000)  # a page is scaled into this range
_UNCLIP = 1.6  # the detector marks a line's spine; this is RapidOCR's ratio for growing it back
_ROW_HEIGHT = 48
_STRETCH = 1.4
_MOST_READERS = 8  # each thread holds working memory of its own


class Readout(Struct, frozen=True):
    """One line as read. `box` is loose, and lies in the frame turned by `angle`."""

    text: str
    places: tuple[float, ...]  # roughly where along the frame each character is
    confidences: tuple[float, ...]
    box: Box
    angle: float = 0.0

    @property
    def confidence(self) -> float:
        """The mean confidence, 0 to 1, of its letters and digits, or failing those its marks."""
        letters = [p for c, p in zip(self.text, self.confidences, strict=True) if c.isalnum()]
        return float(np.mean(letters or self.confidences or 0))


def read_lines(image: Array) -> list[Readout]:
    """Every line of text in an RGB image, however doubtful."""
    spots = [(box if angle else _followed(image, box), angle) for box, angle in _detect(image)]
    _alphabet()  # loads the reader once, before the threads ask for it
    # A line is too small a job to share among cores, so each core takes whole lines.
    with ThreadPoolExecutor(_threads() or min(os.cpu_count() or 1, _MOST_READERS)) as pool:
        return list(pool.map(lambda spot: _read_spot(image, *spot), _merged(spots)))


def read_box(image: Array, box: Box, angle: float = 0.0, stretch: float = 1.0) -> Readout:
    """The line of text in one box of a turned frame."""
    patch = Patch.around(box, angle)
    width = min(4000, max(16, round(stretch * patch.w * _ROW_HEIGHT / patch.h)))
    kind = cv2.INTER_AREA if patch.h > _ROW_HEIGHT else cv2.INTER_CUBIC
    row = cv2.resize(patch.cut(image), (width, _ROW_HEIGHT), interpolation=kind)
    odds = _run("rec", row, width=max(64, width + 16))[0]
    best = odds.argmax(axis=1)
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    alphabet, step_px = _alphabet(), 8 * patch.w / width
    return Readout(
        "".join(alphabet[code] for code in best[steps]),
        tuple((patch.x + (steps + 0.5) * step_px).tolist()),
        tuple(odds[steps, best[steps]].tolist()),
        box,
        angle,
    )


def _read_spot(image: Array, spot: Box, angle: float) -> Readout:
    reading = _reread(image, _read_best_way_up(image, spot, angle))
    # One mark shows no direction: a slash, turned, reads as an I.
    if reading.angle and len(reading.text.strip()) < 2:
        return read_box(image, turned(reading.box, reading.angle))
    return reading


def _reread(image: Array, first: Readout) -> Readout:
    """A doubtful line, read again stretched: narrow letters fall between the reader's steps."""
    sure = [p for c, p in zip(first.text, first.confidences, strict=True) if c.isalnum()]
    if first.confidence < 0.6 or len(sure) < 2 or min(sure) > 0.9:
        return first
    second = read_box(image, first.box, first.angle, _STRETCH)
    gained = sum(map(str.isalnum, second.text)) - len(sure)
    margin = -0.04 if gained > 0 and second.confidence > 0.92 else 0.05 if gained < 0 else 0.01
    return second if second.confidence > first.confidence + margin else first


def _followed(image: Array, box: Box) -> Box:
    """The box of widely spaced letters, widened over those that the detector left out."""
    if box.w < 2.5 * box.h:
        return box
    rows, columns = window(box, image.shape)
    far = distance(image[rows], commonest(image[rows, columns]))
    ink = far > far[:, columns].max() / 2
    marks = runs(ink.any(axis=0))
    own = [n for n, (start, stop) in enumerate(marks) if box.x < (start + stop) / 2 < box.right]
    gaps = [marks[n + 1][0] - marks[n][1] for n in own[:-1]]
    lettered = np.flatnonzero(ink[:, columns].any(axis=1))
    is_plain = np.median(far[:, columns]) < far[:, columns].max() / 8
    if not is_plain or len(gaps) < 3 or np.median(gaps) < 0.2 * len(lettered):
        return box
    reach = max(1.25 * np.percentile(gaps, 90), 2 * np.median(gaps) + 0.6 * len(lettered))

    def joins(at: int, beside: int) -> bool:
        if not 0 <= at < len(marks):
            return False
        start, stop = marks[at]
        level = np.flatnonzero(ink[:, start:stop].any(axis=1))
        tall = level[0] < lettered[0] - 3 or level[-1] > lettered[-1] + 3
        near = max(start - marks[beside][1], marks[beside][0] - stop) < reach
        return bool(near and not tall and stop - start < 1.5 * len(lettered))

    first, last = own[0], own[-1]
    while joins(first - 1, first):
        first -= 1
    while joins(last + 1, last):
        last += 1
    left = marks[first][0] - box.h / 4 if first < own[0] else box.x
    right = marks[last][1] + box.h / 4 if last > own[-1] else box.right
    return Box(left, box.y, right - left, box.h)


def _detect(image: Array) -> list[tuple[Box, float]]:
    """Each line's box, and the angle within 45 degrees of level by which it turns on the spot."""
    height, width = image.shape[:2]
    scale = math.sqrt(np.clip(width * height, *_DETECTION_PIXELS) / (width * height))
    size = [max(32, round(side * min(scale, 3) / 32) * 32) for side in (width, height)]
    kind = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    odds = _run("det", cv2.resize(image, size, interpolation=kind), size[0])[0, 0]
    spines = cv2.dilate((odds > 0.3).astype(np.uint8), np.ones((2, 2), np.uint8))
    spots = []
    for contour in cv2.findContours(spines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(contour)
        if min(w, h) < 3 or odds[y : y + h, x : x + w].max() < 0.6:
            continue
        points = (contour[:, 0] * (width / size[0], height / size[1])).astype(np.float32)
        (x, y), (w, h), angle = cv2.minAreaRect(points)
        quarters = round(angle / 90)
        w, h, angle = *((h, w) if quarters % 2 else (w, h)), angle - 90 * quarters
        # The spine of a short word is too stubby to show a small angle.
        if max(w, h) * abs(math.sin(math.radians(angle))) < 0.6 * min(w, h):
            low, high = points.min(axis=0), points.max(axis=0)
            (x, y), (w, h), angle = (low + high) / 2, high - low, 0.0
        growth = _UNCLIP * w * h / (w + h)
        w, h = float(w + growth), float(h + growth)
        spots.append((Box(float(x) - w / 2, float(y) - h / 2, w, h), round(angle, 1)))
    return spots


def _merged(spots: list[tuple[Box, float]]) -> list[tuple[Box, float]]:
    """Level pieces of one line that overlap, as one; read apart, letters come twice or never."""
    level: list[Box] = []
    for box in sorted((box for box, angle in spots if not angle), key=lambda box: box.x):
        for at, other in enumerate(level):
            shared = box.intersection(other)
            if shared.w and shared.h > 0.68 * max(box.h, other.h) and other.w > other.h / 2:
                level[at] = other.union(box)
                break
        else:
            level.append(box)
    # The detector clips closing quotes, and the outer letters of spaced capitals.
    level = [Box(b.x - b.h / 5, b.y, b.w + b.h * 0.45, b.h) if b.w > 4 * b.h else b for b in level]
    return [(box, 0.0) for box in level] + [spot for spot in spots if spot[1]]


def _read_best_way_up(image: Array, spot: Box, angle: float) -> Readout:
    x, y, w, h = spot.x + spot.w / 2, spot.y + spot.h / 2, spot.w, spot.h

    def read(quarters: int) -> Readout:
        length, height = (h, w) if quarters % 2 else (w, h)
        along, down = turn(x, y, -angle - 90 * quarters)
        box = Box(along - length / 2, down - height / 2, length, height)
        return read_box(image, box, angle + 90 * quarters)

    if h < 1.3 * w:
        upright = read(0)
        if upright.confidence > 0.8:
            return upright
        inverted = read(2)
        return inverted if inverted.confidence > 0.95 and len(inverted.text) > 3 else upright
    ways = [read(quarters) for quarters in (0, 1, -1)]
    if ways[0].confidence > 0.9 and h < 2.2 * w:
        return ways[0]
    return max(ways, key=lambda way: way.confidence + 0.02 * min(len(way.text), 4))


def _run(network: str, image: Array, width: int) -> Array:
    batch = np.zeros((1, 3, image.shape[0], width), np.float32)
    batch[0, :, :, : image.shape[1]] = image.transpose(2, 0, 1)[::-1] / np.float32(127.5) - 1
    session = _session(network)
    output: Array = session.run(None, {session.get_inputs()[0].name: batch}, _running(network))[0]
    return output


def _threads() -> int:
    """How many cores the user allows, or 0 for all."""
    return int(os.environ.get("OMP_NUM_THREADS") or 0)


@cache
def _alphabet() -> list[str]:
    listed = _session("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


def _running(network: str) -> Any:
    """Options for one run. The detector reuses its memory within a run, then gives it back."""
    import onnxruntime

    options = onnxruntime.RunOptions()
    if network == "det":
        options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    return options


@cache
def _session(network: str) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    package = find_spec("rapidocr")
    assert package and package.origin
    model = max(Path(package.origin).parent.glob(f"models/PP-OCR*_{network}_*.onnx"))
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = 1 if network == "rec" else _threads()
    options.enable_mem_pattern = False  # no two inputs have one size
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
