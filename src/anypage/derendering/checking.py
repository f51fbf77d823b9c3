"""Checking the derenderer's work against the pixels that it started from."""

import re
from functools import lru_cache

import cv2
import numpy as np

from anypage.browser import screenshots
from anypage.core.document import Page
from anypage.core.fault import Fault
from anypage.core.layout import Box
from anypage.derendering.frames import (
    Array,
    Patch,
    blobs,
    closed,
    distance,
    grown,
    runs,
    scaled,
    window,
)
from anypage.derendering.glyphs import draw, shape
from anypage.derendering.lettering import Line, Word
from anypage.derendering.lifting import ocr
from anypage.derendering.source import Source
from anypage.resources.fonts import Face

_DIGITS = "0123456789"
_CELL = (12, 18)  # the width and height at which digits are compared
_ALIKE = 0.75  # the correlation above which a mark is the digit that it is most like
_SURE = 0.9  # of the reader's confidence
_COMPARED_SIDE_PX = 1350  # a page of twice this or more is compared at a whole fraction of its size
_DIFFERENT_LEVELS = 64
_SLACK = 0.004  # of the page's side: how far an edge may move and still be the same
_LEAST_AREA = 2e-5  # of the page; about one small letter
_GRAVE_AREA = 1e-3  # about a short heading; words that wrap elsewhere come to far less
_MAX_REPORTED = 8


def doubtful_numbers(source: Source) -> list[Line]:
    """The lines with a number that the source does not show.

    Each digit is compared with the ten of its typeface. Only a word that fails is read afresh.
    """
    return [
        line
        for line in source.lines
        if any(_digits(word.text) and _is_misread(word, line, source) for word in line.words)
    ]


def differences(page: Page, source: Source) -> list[Fault]:
    """The largest places where the page does not look like its source.

    One is an error if it is large or a number there is lost, and otherwise a warning.
    """
    side = (page.canvas.width * page.canvas.height) ** 0.5
    step = max(1, int(side / _COMPARED_SIDE_PX))
    scale, side = 1 / step, side / step
    shot = np.frombuffer(next(screenshots([page], scale=scale)), np.uint8)
    ours = cv2.cvtColor(np.asarray(cv2.imdecode(shot, cv2.IMREAD_COLOR)), cv2.COLOR_BGR2RGB)
    theirs = cv2.resize(source.page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    # The two may round a last, partial pixel differently.
    height, width = (
        min(sides) - (step > 1) for sides in zip(ours.shape[:2], theirs.shape[:2], strict=True)
    )
    ours, theirs = ours[:height, :width], theirs[:height, :width]
    reach = max(2, round(_SLACK * side))
    unlike = _unlike(theirs, ours, reach)
    # Another typeface puts its letters elsewhere within a line, and may break lines elsewhere.
    for line in source.lines:
        size, core = round(scale * line.style.size), scaled(line.core, scale)
        if unlike[near := window(core, unlike.shape, 0.6 * size)].any():
            around = window(core, unlike.shape, 2 * size)
            loose = np.zeros_like(unlike)
            loose[around] = _unlike(theirs[around], ours[around], size)
            unlike[near] &= loose[near]
    areas = {
        box: np.count_nonzero(unlike[window(box, unlike.shape)] & own) / side**2
        for box, own in blobs(closed(unlike, 3 * reach))
    }
    largest = sorted(areas, key=lambda box: -areas[box])[:_MAX_REPORTED]
    return [
        _difference(scaled(box, step), areas[box] > _GRAVE_AREA, page, source)
        for box in largest
        if areas[box] > _LEAST_AREA
    ]


def _difference(box: Box, is_large: bool, page: Page, source: Source) -> Fault:
    lines = [line for line in source.lines if line.core.intersection(box).area]
    near = f", near {lines[0].text[:40]!r}," if lines else ""
    place = f"{box.w:.0f}x{box.h:.0f} px at ({box.x:.0f}, {box.y:.0f}){near}"
    numbers = {n for line in lines for n in re.findall("[0-9]{2,}", line.text)}
    shown = re.sub("<[^>]*>", "", page.html.partition("<body")[2])
    is_grave = is_large or any(number not in shown for number in numbers)
    return Fault(
        "differs-from-source",
        f"{place} do not look like the source; compare the two",
        "error" if is_grave else "warning",
        amount=max(box.w, box.h),
        box=box,
    )


def _unlike(first: Array, second: Array, reach: int) -> Array:
    """Where either picture has a colour far beyond all that the other has within `reach`."""
    kernel = np.ones((2 * reach + 1,) * 2, np.uint8)
    unlike = distance(first, second) > _DIFFERENT_LEVELS
    for top, bottom in runs(grown(np.atleast_2d(unlike.any(axis=1)), reach)[0]):
        left, _, width, _ = cv2.boundingRect(unlike[top:bottom].view(np.uint8))
        where = np.s_[top:bottom, max(0, left - reach) : left + width + reach]
        beyond = np.zeros_like(first[where])
        for own, other in ((first[where], second[where]), (second[where], first[where])):
            beyond = cv2.max(beyond, cv2.subtract(own, cv2.dilate(other, kernel)))
            beyond = cv2.max(beyond, cv2.subtract(cv2.erode(other, kernel), own))
        unlike[where] = distance(beyond, (0, 0, 0)) > _DIFFERENT_LEVELS
    return unlike


def _digits(text: str) -> str:
    return re.sub("[^0-9]", "", text)


def _is_misread(word: Word, line: Line, source: Source) -> bool:
    size = word.style.size
    if word.rise or not word.text.isascii():
        return False  # its place on the line, or its order, is not that of its ink
    box = Box(word.left, line.baseline - 0.85 * size, word.right - word.left, 1.05 * size)
    patch = Patch.around(box, line.angle, 1)
    ink = distance(patch.cut(source.page), patch.cut(source.plate))
    if _spells(ink, word):
        return False
    clean = np.pad(255 - cv2.normalize(ink, ink, 0, 255, cv2.NORM_MINMAX), 3, constant_values=255)
    seen = ocr.read_box(np.dstack([clean] * 3), Box(0, 0, *clean.shape[::-1]))
    # A zero or a one read as a letter is no evidence against the digit.
    ours, theirs = (
        _digits(re.sub("[Il|]", "1", re.sub("[Oo]", "0", w.text))) for w in (word, seen)
    )
    return bool(theirs) and ours != theirs and seen.confidence > _SURE


def _spells(ink: Array, word: Word) -> bool:
    """Whether the ink has a mark for each character, and each digit's is most like that digit."""
    marks = runs((ink > ink.max() / 2).any(axis=0))
    return len(marks) == len(word.text) and all(
        _likest_digit(ink[:, start:stop], word.style.face) == character
        for character, (start, stop) in zip(word.text, marks, strict=True)
        if character in _DIGITS
    )


def _likest_digit(mark: Array, face: Face) -> str:
    likeness = _digit_shapes(face) @ _shape_of(mark)
    return _DIGITS[likeness.argmax()] if likeness.max() > _ALIKE else ""


@lru_cache(maxsize=64)
def _digit_shapes(face: Face) -> Array:
    drawn = (draw([(shape(face, digit), 8, 0)], 40, 44, (60, 60)) for digit in _DIGITS)
    return np.stack([_shape_of(digit) for digit in drawn])


def _shape_of(mark: Array) -> Array:
    """A mark's ink as a unit vector, whatever its size and strength."""
    x, y, w, h = cv2.boundingRect((mark > mark.max() / 2).view(np.uint8))
    cell = cv2.resize(
        mark[y : y + h, x : x + w].astype(np.float32), _CELL, None, 0, 0, cv2.INTER_AREA
    )
    centred = cv2.GaussianBlur(cell, (3, 3), 0).ravel() - cell.mean()
    unit: Array = centred / (np.linalg.norm(centred) + 1e-6)
    return unit
