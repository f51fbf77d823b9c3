"""The text of a picture: read, matched to typefaces, and erased."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

import cv2
import numpy as np
from msgspec import Struct

from anypage.core.layout import RGB, Box
from anypage.derendering.frames import Array, blobs, steps_in, turned, window
from anypage.derendering.glyphs import drawable
from anypage.derendering.lettering import UNSPACED, Line, Style, Word, color_gap
from anypage.derendering.lifting import networks, ocr
from anypage.derendering.lifting.ink import Ink, erase, find_ink
from anypage.derendering.lifting.proofreading import proofread
from anypage.derendering.lifting.scans import noise_of
from anypage.derendering.lifting.spacing import cut_words, tidied
from anypage.derendering.lifting.specimens import (
    EXACT_ERROR,
    Match,
    Span,
    Specimen,
    face_of,
    head_of,
    weights_of,
)
from anypage.derendering.lifting.typefaces import Sample, Typefaces, shared_styles
from anypage.derendering.source import Source, legible
from anypage.resources import fonts

_SURE = 0.9
_DOUBTFUL = 0.6  # a reading below this stays a picture, however well a typeface covers it
_PROOF_PX = 14  # below this, look-alikes cover the same pixels
_MAX_STRAYS = 40
Run = tuple[list[Span], Sample]


class _Sighting(Struct, eq=False):
    """One text on one line, and its words by run of like appearance."""

    reading: ocr.Readout
    ink: Ink
    runs: list[Run]

    @property
    def main(self) -> Sample:
        return max((sample for _, sample in self.runs), key=lambda sample: sample.whole.letters)

    @property
    def extent(self) -> tuple[float, float]:
        return self.runs[0][0][0].left, self.runs[-1][0][-1].right


def picture_source(page: Array, smallest_px: float) -> Source:
    """A page's text, and its pixels without that text."""
    plate, typefaces, noise = page.copy(), Typefaces(), noise_of(page)
    live, unread = _believed(page, typefaces, noise)
    for sighting in live:
        _refine(sighting, typefaces)
    styles = shared_styles([sample for s in live for _, sample in s.runs], typefaces)
    lines, inexact = list[Line](), Counter[str]()
    for sighting in live:
        line = _line(sighting, styles)
        if any(map(line.runs_into, lines)) or not legible(line, sighting.ink.ground, smallest_px):
            unread.append(line.core)
            continue
        erase(plate, sighting.ink, *sighting.extent, noise)
        lines.append(line)
        exact = sighting.main.head.match(line.style.face).error <= EXACT_ERROR
        inexact[line.style.face.family] += len(line.text) * (-1 if exact else 1)
    stand_ins = [f"{family} for a face that is not bundled" for family in +inexact]
    return Source(
        page, lines, plate, lambda: plate, _notable(unread, lines), stand_ins, noise, "ocr"
    )


def _believed(page: Array, typefaces: Typefaces, noise: int) -> tuple[list[_Sighting], list[Box]]:
    """The texts that were read with confidence, the longest first, and the places of the rest."""
    bare, live = page.copy(), []
    sightings, unread = _sight(bare, ocr.read_lines(page), noise)
    for sighting in sorted(sightings, key=lambda sighting: -sighting.main.whole.letters):
        if _is_credible(sighting, typefaces.identify(sighting.main), max(page.shape)):
            live.append(sighting)
        else:
            unread.append(_unread(sighting.reading))
    strays = _sight(bare, _read_strays(bare, live), noise)[0] if live else []
    return live + [s for s in strays if typefaces.nearest(s.main).error < EXACT_ERROR], unread


def _refine(sighting: _Sighting, typefaces: Typefaces) -> None:
    """With the page's families known, correct a text's letters and find its emphasis."""
    runs = [_proofread(sighting.ink, *run, typefaces) for run in sighting.runs]
    sighting.runs = [part for run in runs for part in _by_emphasis(sighting.ink, *run, typefaces)]
    for _, sample in sighting.runs:
        if len(sighting.runs) > 1 and sample.whole.letters > 5:
            typefaces.identify(sample)


def _notable(unread: list[Box], lines: list[Line]) -> list[Box]:
    """The places worth reporting. One doubtful character is most often a detail of a picture."""
    cores = [line.core for line in lines]
    return [
        box
        for box in unread
        if max(box.w, box.h) > 1.8 * min(box.w, box.h)
        and all(box.intersection(core).area < 0.3 * box.area for core in cores)
    ]


def _sight(
    bare: Array, readings: Iterable[ocr.Readout], noise: int
) -> tuple[list[_Sighting], list[Box]]:
    """Each line is erased from `bare` in turn, since a later, larger line's box may hold it."""
    sightings, unread = [], []
    for raw in readings:
        reading = tidied(raw)
        ink = find_ink(bare, reading) if reading.text and reading.confidence > _DOUBTFUL else None
        if ink is None:
            unread.append(_unread(raw))
            continue
        for spans in cut_words(reading, ink, ink.coverage(ink.color(0, ink.patch.w))):
            if len(spans) > 1 and spans[-1].text == ".":  # the first dot of a leader
                spans.pop()
            runs = [(run, _sample(ink, run)) for run in _by_color(ink, spans)]
            sightings.append(_Sighting(reading, ink, runs))
        if ink.plain:
            erase(bare, ink, 0, ink.patch.w, noise)
    return sightings, unread


def _unread(reading: ocr.Readout) -> Box:
    return turned(reading.box, reading.angle)


def _sample(ink: Ink, spans: list[Span]) -> Sample:
    color = ink.color(spans[0].left, spans[-1].right)
    coverage, shadow = ink.coverage(color), ""
    if ink.patch.h > 60 and (found := ink.shadow(color)):
        shadow, coverage[found[1]] = found[0], 0
    whole, head = Specimen(coverage, spans), head_of(spans)
    text = " ".join(span.text for span in spans)
    return Sample(text, whole, whole if head == spans else Specimen(coverage, head), color, shadow)


def _by_color(ink: Ink, spans: list[Span]) -> list[list[Span]]:
    runs: list[list[Span]] = [[]]
    current: RGB | None = None
    for span in spans:
        if len(spans) > 1 and (len(span.text) > 1 or span.right - span.left > 8):
            color = ink.color(span.left, span.right)
            if current and color_gap(color, current) > 60:
                runs.append([])
                current = color
            current = current or color
        runs[-1].append(span)
    return runs


def _proofread(ink: Ink, spans: list[Span], sample: Sample, typefaces: Typefaces) -> Run:
    """A run with its ill-covered words corrected. A misread word may have chosen a wrong face."""
    own = sample.whole.match(typefaces.nearest(sample).face)
    errors = own.word_errors
    if own.size < _PROOF_PX or max(errors) < 2 * EXACT_ERROR:
        return spans, sample
    faces = [own.face]
    if min(errors) > 2 * EXACT_ERROR:
        if len(spans) > 2:
            return spans, sample
        faces += typefaces.exact_near(own.size)
    for face in dict.fromkeys(faces):
        corrected = [
            proofread(span, ink.coverage(ink.color(span.left, span.right)), face)
            if error > 2 * EXACT_ERROR
            else span
            for span, error in zip(spans, errors, strict=True)
        ]
        if corrected != spans:
            return corrected, _sample(ink, corrected)
    return spans, sample


def _by_emphasis(ink: Ink, spans: list[Span], sample: Sample, typefaces: Typefaces) -> list[Run]:
    """A run, cut where its words turn bold or italic."""
    if len(spans) < 2:
        return [(spans, sample)]
    face = typefaces.nearest(sample).face
    plain = fonts.nearest_face(face.family, min(face.weight, 400))
    variants = [plain, fonts.nearest_face(face.family, 700)]
    if weights_of((face.family, True)):
        variants.append(face_of((face.family, True), face.weight))
    errors = np.array([sample.whole.match(variant).word_errors for variant in variants])
    ranked = np.sort(errors, axis=0)
    margins = [(0, 0.4, 0.62)[min(2, sum(map(str.isalnum, span.text)))] for span in spans]
    sure = ranked[0] < ranked[1] * margins
    choices, voters = errors.argmin(axis=0), np.flatnonzero(sure)
    if len(set(choices[voters])) < 2:
        return [(spans, sample)]
    for n in np.flatnonzero(~sure):
        beside = choices[[*voters[voters < n][-1:], *voters[voters > n][:1]]]
        choices[n] = beside[errors[beside, n].argmin()]
    runs = [[spans[n] for n in run] for _, run in groupby(range(len(spans)), choices.__getitem__)]
    return [(run, _sample(ink, run)) for run in runs]


def _is_credible(sighting: _Sighting, match: Match, page_px: int) -> bool:
    """Whether to believe a reading. The less sure the reader, the better a face must cover it."""
    text, confidence, plain = sighting.main.text, sighting.reading.confidence, sighting.ink.plain
    letters = sum(2 if UNSPACED.match(c) else c.isalnum() for c in text)
    if not drawable(match.face, text):
        return False
    if confidence < _SURE:
        return match.error < (0.25 if letters > 2 and plain else 0.08)
    if letters < 3:
        return match.error < (0.08 if not plain else 0.4 if len(text) > 2 else 0.3)
    if text.isascii() and text.isalpha() and letters < 5 and match.size > page_px / 45:
        # Large initials like no face are a logo.
        return match.error < (0.35 if text.istitle() else 0.2)
    if " " not in text and not UNSPACED.search(text) and match.size > page_px / 45:
        # So is one large word that is like no face, or that has a doubtful letter.
        return match.error < (0.6 if min(sighting.reading.confidences) > _SURE else 0.25)
    # Small, short lettering on a photo is most often a label or a sign within it.
    incidental = letters < 8 and match.size < page_px / 50
    return match.error < (0.9 if plain else 0.08 if incidental else 0.5)


def _read_strays(bare: Array, found: list[_Sighting]) -> list[ocr.Readout]:
    """Readings of lone marks as tall as some text; the detector often misses a single digit."""
    heights = [np.count_nonzero(sighting.ink.own.any(axis=1)) for sighting in found]
    bridge = np.ones((3, min(heights) // 2 | 1), np.uint8)
    marks = cv2.morphologyEx((steps_in(bare) > 40).view(np.uint8), cv2.MORPH_CLOSE, bridge)
    boxes = []
    for mark, own in blobs(marks):
        x, y, w, h = mark.x, mark.y, mark.w, mark.h
        if 0.7 * min(heights) < h < 1.2 * max(heights) and 0.2 * h < w < 3 * h:
            box = Box(x - 0.25 * h, y - 0.2 * h, w + 0.5 * h, 1.4 * h)
            if np.count_nonzero(marks[window(box, marks.shape)]) < 1.1 * np.count_nonzero(own):
                boxes.append(box)
    with networks.threads() as pool:
        readings = pool.map(lambda box: ocr.read_box(bare, box), boxes[:_MAX_STRAYS])
    # Rings, bars and boxes read as these.
    return [
        r
        for r in readings
        if r.confidence > _SURE and r.text.strip(" oO0Il|口一") and r.text.isascii()
    ]


def _line(sighting: _Sighting, styles: dict[Sample, Style]) -> Line:
    patch, main = sighting.ink.patch, styles[sighting.main]
    words = []
    for spans, sample in sighting.runs:
        style = styles[sample]
        if style.face.family == main.face.family and abs(style.size / main.size - 1) < 0.12:
            style = style._replace(size=main.size)
        if color_gap(style.color, main.color) < 30:
            style = style._replace(color=main.color)
        words += [Word(text, patch.x + a, patch.x + b, style) for text, a, b in spans]
    baseline = patch.y + sighting.main.whole.match(main.face).baseline
    return Line.of(words, baseline, patch.angle)
