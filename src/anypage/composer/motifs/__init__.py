"""Illustrations for pages without photos, drawn to the measure of their boxes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from anypage.art import art
from anypage.composer.motifs import freehand, garlands, geometric
from anypage.composer.motifs.pen import Pen
from anypage.composer.page import Job
from anypage.composer.palette import chroma
from anypage.composer.theme import Theme
from anypage.core.colors import to_hex
from anypage.core.document import Asset
from anypage.core.layout import Box


class Motif(NamedTuple):
    """An illustration that a style may name."""

    draw: Callable[[Pen], None]
    description: str
    surface: str  # where it looks best
    backdrop: str  # its stand-in from css/ornament.css, for a page that may gain no picture
    all_over: bool = False  # its edges are as busy as its middle


def _tiles(s: Pen) -> None:
    s.inks = replace(
        s.inks, white=s.light, glow=s.b, accent=s.b, pale=s.light, deep=s.dark, main=s.a, extra=s.c
    )
    art.MOTIFS["tiles"](s)


def _waves(s: Pen) -> None:
    art.MOTIFS["waves"](s)
    s.die_cut(56)


MOTIFS = {
    "arcs": Motif(geometric.arcs, "a rising sun in a rainbow", "deep", "arcs"),
    "rays": Motif(geometric.rays, "a badge on a sunburst", "deep", "rays", True),
    "burst": Motif(geometric.burst, "a starburst", "deep", "rays", True),
    "ripples": Motif(geometric.ripples, "overlapping rings", "deep", "arcs", True),
    "waves": Motif(_waves, "layered waves", "tint", "sun", True),
    "fans": Motif(geometric.fans, "gilded fans", "deep", "rays", True),
    "halftone": Motif(geometric.halftone, "a disc on halftone dots", "tint", "rings"),
    "bars": Motif(geometric.bars, "rising bars and a disc", "tint", "slants"),
    "checks": Motif(geometric.checks, "a star on a chequerboard", "tint", "quarters", True),
    "discs": Motif(geometric.discs, "overlapping discs", "deep", "discs"),
    "facets": Motif(geometric.facets, "coloured triangles", "deep", "slants", True),
    "orbits": Motif(geometric.orbits, "fine rings round a disc", "tint", "rings"),
    "arches": Motif(geometric.arches, "an arcade", "tint", "arcs"),
    "rosette": Motif(geometric.rosette, "an engraved rosette", "deep", "rings"),
    "slashes": Motif(geometric.slashes, "speed stripes", "deep", "slants", True),
    "gears": Motif(geometric.gears, "cogwheels", "deep", "slants"),
    "horizon": Motif(geometric.horizon, "a sunset over a glowing grid", "deep", "arcs"),
    "tiles": Motif(_tiles, "tiles of arcs and wedges", "tint", "quarters", True),
    "ribbons": Motif(freehand.ribbons, "flowing lines", "deep", "rings"),
    "contours": Motif(freehand.contours, "contour lines", "deep", "rings", True),
    "cutouts": Motif(freehand.cutouts, "paper shapes and leaves", "tint", "sun"),
    "bubbles": Motif(freehand.bubbles, "a sticker among confetti", "deep", "discs"),
    "squiggles": Motif(freehand.squiggles, "squiggles and bright shapes", "tint", "quarters", True),
    "doodles": Motif(freehand.doodles, "doodles", "tint", "discs", True),
    "clouds": Motif(freehand.clouds, "a rainbow between clouds", "tone-1", "arcs"),
    "moon": Motif(freehand.moon, "a low moon over water", "deep", "sun"),
    "fireworks": Motif(freehand.fireworks, "fireworks", "deep", "rays"),
    "hills": Motif(art.MOTIFS["hills"], "rolling hills", "tint", "sun"),
    "pines": Motif(art.MOTIFS["forest"], "a pine forest", "tint", "sun"),
    "sprigs": Motif(art.MOTIFS["foliage"], "leafy sprigs", "tint", "sun"),
    "blooms": Motif(art.MOTIFS["flowers"], "flowers in bloom", "tint", "sun"),
    "circuit": Motif(art.MOTIFS["circuit"], "circuit lines", "deep", "rings", True),
}
_ORNAMENTS: dict[str, Callable[[Pen], None]] = {
    "emblem": geometric.emblem,
    "seal": art.MOTIFS["seal"],
    "leaves-garland": garlands.leaves,
    "flowers-garland": garlands.flowers,
    "confetti-garland": garlands.confetti,
    "fans-garland": garlands.fans,
    "leaves-border": garlands.leaf_border,
    "flowers-border": garlands.flower_border,
    "confetti-border": garlands.confetti_border,
}


def draw(name: str, theme: Theme, surface: str, box: Box, job: Job, words: Sequence[Box]) -> Asset:
    """A motif, an ornament or the job's "scene", to fill `box`. Ornament avoids the `words`."""
    size = max(1, round(box.w)), max(1, round(box.h))
    if name == "scene":
        paper, accents = theme.palette.paper, theme.palette.accents
        if chroma(accents[0]) < 0.1 < chroma(paper):  # a black accent would grey the whole scene
            accents = accents[1], paper, accents[2]
        colors = [to_hex(color) for color in (paper, *accents)]
        return art.draw_art(job.subject.scene, *size, colors, job.seed, "scene")
    pen = Pen(size, theme, surface, job.subject.icon, job.seed)
    unit = 100 / min(size)
    pen.words = [
        Box((b.x - box.x) * unit, (b.y - box.y) * unit, b.w * unit, b.h * unit) for b in words
    ]
    (_ORNAMENTS.get(name) or MOTIFS[name].draw)(pen)
    return pen.to_asset()
