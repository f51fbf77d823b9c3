"""Making a page's text extract as plain, whole words, without moving a glyph.

Extractors, and the programs that screen resumes with them, read a font's character map and glyph
widths and nothing else. So a ligature must map to its letters, and in widely spaced text each
glyph must be as wide as its step, or the gaps are read as spaces.
"""

import re
import struct
from functools import partial
from statistics import median
from typing import Any

from pikepdf import Array, Dictionary, Name

from anypage.exporters.pdf.character_maps import CharacterMap

# The browser sets a run as a font, a place, and glyphs with the step that leads to each.
_RUN = re.compile(
    rb"^(/F\d+) ([\d.]+) Tf\n((?:(?!ET\n|/F\d+ ).*\n)+)",
    re.MULTILINE,
)
_GLYPHS = re.compile(rb"(?:(-?[\d.]+) 0 Td )?<([0-9A-F]+)> Tj")
_SAMPLED_BYTES = 600  # some twenty glyphs tell a run's spacing
# In thousandths of an em. pdfminer reads a gap of 100 as a space, and kerning adds to spacing.
_WIDE = 35
_STEP = 10  # spacings are rounded up to this, so that few fonts are copied


class WordMender:
    """Mends the content streams of one file, and the fonts that they use."""

    def __init__(self, pdf: Any) -> None:
        self._pdf = pdf
        self._maps: dict[tuple[int, int], CharacterMap] = {}
        self._widths: dict[tuple[int, int], dict[int, float]] = {}
        self._widened: dict[tuple[tuple[int, int], int], Any] = {}
        # Pages that are printed together repeat many of their runs.
        self._spaced: dict[tuple[tuple[int, int], bytes], tuple[int, bytes]] = {}

    def mended(self, content: bytes, resources: Any) -> bytes:
        """The content, with each widely spaced run set in a widened copy of its font."""
        fonts = resources.get(Name.Font, {})
        named = {name.encode(): (font, self._prepare(font)) for name, font in fonts.items()}

        def mend(run: re.Match[bytes]) -> bytes:
            name, size, body = run.groups()
            font, widths = named[name]
            if (key := (font.objgen, run[0])) not in self._spaced:
                if b"/ActualText" in body and (known := self._maps.get(font.objgen)):
                    known.learn(body)
                extra = _spacing(body, float(size), widths) if widths else 0
                narrowed = _GLYPHS.sub(partial(_narrowed, extra=extra), body) if extra else b""
                self._spaced[key] = extra, narrowed
            extra, narrowed = self._spaced[key]
            if not extra:
                return run[0]
            own = b"%sW%d" % (name, extra)
            fonts[own.decode()] = self._widen(font, extra)
            return b"%s %s Tf\n%s" % (own, size, narrowed)

        return _RUN.sub(mend, content)

    def finish(self) -> None:
        """Write the fonts' character maps, once all content has been seen."""
        for characters in self._maps.values():
            characters.write()

    def _prepare(self, font: Any) -> dict[int, float]:
        """Read a font's character map once, and give its glyphs' widths if it can be widened."""
        if font.objgen not in self._widths:
            glyphs = []
            if Name.ToUnicode in font:
                self._maps[font.objgen] = CharacterMap(font.ToUnicode)
                glyphs = self._maps[font.objgen].glyphs
            inner = font.DescendantFonts[0] if Name.DescendantFonts in font else None
            is_truetype = inner is not None and Name.FontFile2 in inner.FontDescriptor
            self._widths[font.objgen] = _widths(inner, glyphs) if is_truetype else {}
        return self._widths[font.objgen]

    def _widen(self, font: Any, extra: int) -> Any:
        """PDF/UA asks that the widths in the file and in the font program agree (7.21.5)."""
        if (font.objgen, extra) not in self._widened:
            inner, indirect = Dictionary(font.DescendantFonts[0]), self._pdf.make_indirect
            descriptor = Dictionary(font.DescendantFonts[0].FontDescriptor)
            program = _wider_program(descriptor.FontFile2.read_bytes(), extra)
            descriptor.FontFile2 = self._pdf.make_stream(program, Length1=len(program))
            inner.FontDescriptor = indirect(descriptor)
            widths = sorted(self._widths[font.objgen].items())
            inner.W = Array([entry for glyph, w in widths for entry in (glyph, [w + extra])])
            copy = Dictionary(font)
            copy.DescendantFonts = Array([indirect(inner)])
            self._widened[font.objgen, extra] = indirect(copy)
        return self._widened[font.objgen, extra]


def _spacing(body: bytes, size: float, widths: dict[int, float]) -> int:
    """The space that a run adds after each glyph; 0 if it is too little to be read as one."""
    gaps, before = [], b""
    for step, glyphs in _GLYPHS.findall(body, 0, _SAMPLED_BYTES):
        if step and before:
            codes = [int(before[n : n + 4], 16) for n in range(0, len(before), 4)]
            natural = sum(widths.get(code, 0) for code in codes)
            gaps += [float(step) * 1000 / size - natural, *[0.0] * (len(codes) - 1)]
        before = glyphs
    usual = median(gaps) if gaps else 0
    return -(-round(usual) // _STEP) * _STEP if _WIDE <= usual <= 2000 else 0


def _narrowed(shown: re.Match[bytes], extra: int) -> bytes:
    """Glyphs that follow each other without a step must not move apart in the wider font."""
    glyphs = shown[2]
    if len(glyphs) == 4:
        return shown[0]
    apart = (b" %d " % extra).join(b"<%s>" % glyphs[n : n + 4] for n in range(0, len(glyphs), 4))
    return shown[0].partition(b"<")[0] + b"[%s] TJ" % apart


def _widths(font: Any, glyphs: list[int]) -> dict[int, float]:
    """ISO 32000-1, 9.7.4.3: a glyph and a list of widths, or a range of glyphs and one width."""
    widths = dict.fromkeys(glyphs, float(font.get(Name.DW, 1000)))
    entries = iter(font.get(Name.W, ()))
    for first in entries:
        if isinstance(second := next(entries), Array):
            widths |= {first + n: float(width) for n, width in enumerate(second.as_list())}
        else:
            widths |= dict.fromkeys(range(first, second + 1), float(next(entries)))
    return widths


def _wider_program(data: bytes, extra: int) -> bytes:
    """A TrueType font with each advance grown. fontTools would take 0.1 s to load for this."""
    font = bytearray(data)
    records = (12 + 16 * n for n in range(int.from_bytes(data[4:6])))
    tables = {data[at : at + 4]: int.from_bytes(data[at + 8 : at + 12]) for at in records}
    (units,) = struct.unpack_from(">H", data, tables[b"head"] + 18)
    (count,) = struct.unpack_from(">H", data, tables[b"hhea"] + 34)
    metrics = list(struct.unpack_from(f">{2 * count}H", data, tables[b"hmtx"]))
    grown = round(extra * units / 1000)
    metrics[::2] = [min(0xFFFF, advance + grown) for advance in metrics[::2]]
    struct.pack_into(f">{2 * count}H", font, tables[b"hmtx"], *metrics)
    return bytes(font)
