"""Having a font's ToUnicode map give the characters that were typed (ISO 32000-1, 9.10.3).

The browser maps a glyph to whatever code the font has for it: a ligature's own, or a private one
for the hyphen between digits. It spells the text out beside such a glyph, where few programs look.
"""

import re
import unicodedata
from typing import Any

import pikepdf

_SINGLES = re.compile(rb"\d+ beginbfchar\n(.*?)endbfchar\n", re.DOTALL)
_RANGES = re.compile(rb"\d+ beginbfrange\n(.*?)endbfrange\n", re.DOTALL)
_CODES = re.compile(rb"<(\w+)>")
_SPELLED_GLYPH = re.compile(rb"/ActualText (.*) >> BDC\n(?:.* Tm\n)?(?:.* Td )?<(\w+)> Tj\nEMC")
_MEANINGLESS = re.compile("[\0\ufeff\ue000-\uf8ff]")
# Ligatures, Arabic letters in one of their forms, and radicals that share a character's glyph.
_VARIANTS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2e80-\u2fdf]")
_NO_CHARACTER = "\u200b"  # for a glyph that is only part of one; PDF/UA forbids U+0000
_MOST_IN_A_BLOCK = 100


class CharacterMap:
    """One font's map, as the browser wrote it."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._source = stream, stream.read_bytes()
        self._stated: dict[bytes, str] = {}
        self._spelled: dict[bytes, str] = {}
        for block in _SINGLES.findall(self._source):
            for glyph, code in map(_CODES.findall, block.splitlines()):
                self._stated[glyph] = _decoded(code)
        for block in _RANGES.findall(self._source):
            for first, last, code in map(_CODES.findall, block.splitlines()):
                start = ord(_decoded(code)[0])
                for n, glyph in enumerate(range(int(first, 16), int(last, 16) + 1)):
                    self._stated.setdefault(b"%0*X" % (len(first), glyph), chr(start + n))

    @property
    def glyphs(self) -> list[int]:
        return [int(glyph, 16) for glyph in self._stated]

    def learn(self, run: bytes) -> None:
        """Note the text that some content in this font spells out for single glyphs."""
        for text, glyph in _SPELLED_GLYPH.findall(run):
            if glyph not in self._spelled and _MEANINGLESS.search(self._stated.get(glyph, "")):
                self._spelled[glyph] = str(pikepdf.Object.parse(text))

    def write(self) -> None:
        """Replace the map, if any glyph has better text."""
        texts = {glyph: _plain(text) for glyph, text in (self._stated | self._spelled).items()}
        if texts == self._stated:
            return
        rows = [b"<%s> <%s>\n" % (glyph, _encoded(text)) for glyph, text in texts.items()]
        blocks = (rows[n : n + _MOST_IN_A_BLOCK] for n in range(0, len(rows), _MOST_IN_A_BLOCK))
        written = b"".join(b"%d beginbfchar\n%sendbfchar\n" % (len(b), b"".join(b)) for b in blocks)
        rest = _RANGES.sub(b"", _SINGLES.sub(b"", self._source))
        self._stream.write(rest.replace(b"endcmap", written + b"endcmap", 1))


def _decoded(code: bytes) -> str:
    return bytes.fromhex(code.decode()).decode("utf-16-be", "replace")


def _encoded(text: str) -> bytes:
    return text.encode("utf-16-be", "replace").hex().encode()


def _plain(text: str) -> str:
    if _VARIANTS.search(text):
        return unicodedata.normalize("NFKC", text)
    return text.strip("\0\ufeff") or _NO_CHARACTER
