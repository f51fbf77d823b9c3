"""Font files cut from the bundled sources: static, and reduced to the scripts in use."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from anypage.resources import fonts
from anypage.resources.fonts import Face

_LATIN = ((0x20, 0x17F), (0x218, 0x21B), (0x2010, 0x2044), (0x20A0, 0x20BF), (0x2116, 0x2122))
# A script is embedded whole once the text touches one of its ranges.
_SCRIPTS = (
    ((0x180, 0x36F), (0x1E00, 0x1EFF)),
    ((0x370, 0x3FF),),
    ((0x400, 0x52F),),
    ((0x590, 0x5FF),),
    ((0x600, 0x6FF), (0x750, 0x77F), (0x200C, 0x200F), (0xFB50, 0xFDFF), (0xFE70, 0xFEFF)),
    ((0x900, 0x97F), (0x200C, 0x200D)),
    ((0xE00, 0xE7F),),
    ((0x3000, 0x30FF), (0xFF00, 0xFFEF)),
)


class FontFile(NamedTuple):
    """A file that a browser is offered for a face."""

    face: Face
    everyday: bool = False  # only the CJK characters in common use

    @property
    def unicode_range(self) -> str:
        """The whole CJK font must not be loaded only to find that it has no emoji."""
        whole = self.face.family == fonts.CJK and not self.everyday
        return "U+0-FFFF, U+20000-3FFFF" if whole else "U+0-10FFFF"

    def data(self) -> bytes:
        """The font."""
        return _cut(self.face, _everyday_codes() if self.everyday else None)


@cache
def offered_files() -> tuple[FontFile, ...]:
    """Every bundled face, in the order to declare them: a browser tries the last match first.

    The whole CJK font takes seconds to load, so it is reached only for a rare character.
    """
    faces = [face for family in fonts.FAMILIES for face in fonts.faces(family)]
    everyday = (FontFile(face, everyday=True) for face in faces if face.family == fonts.CJK)
    return (*map(FontFile, faces), *everyday)


def face_file(face: Face) -> bytes:
    """A face as a static font with every glyph. Print embeds static fonts as real text."""
    return _cut(face, None)


def face_subset(face: Face, text: str) -> bytes:
    """A face as a static font that covers Latin and every script that `text` uses."""
    used = {ord(c) for c in text + text.upper() + text.lower()}
    spans = [*_LATIN]
    for script in _SCRIPTS:
        if any(low <= code <= high for low, high in script for code in used):
            spans += script
    codes = used.union(*(range(low, high + 1) for low, high in spans))
    if face.family == fonts.CJK:
        codes |= _everyday_cjk(_national_standard(text))
    return _cut(face, frozenset(codes))


@cache
def _everyday_codes() -> frozenset[int]:
    common = map(_everyday_cjk, ("gb2312", "euc_jp", "euc_kr"))
    return frozenset(range(0x3100)).union(range(0xFF00, 0xFFF0), *common)


def _national_standard(text: str) -> str:
    if re.search("[\uac00-\ud7af]", text):
        return "euc_kr"
    return "euc_jp" if re.search("[\u3040-\u30ff]", text) else "gb2312"


@cache
def _everyday_cjk(codec: str) -> frozenset[int]:
    """The first level of a national character set: about 3,000 characters instead of 40,000."""
    last_row = {"gb2312": 0xD7, "euc_jp": 0xCF, "euc_kr": 0xC8}[codec]
    cells = (bytes((row, cell)) for row in range(0xB0, last_row + 1) for cell in range(0xA1, 0xFF))
    return frozenset(ord(c) for cell in cells for c in cell.decode(codec, "ignore"))


@lru_cache(maxsize=128)
def _cut(face: Face, codes: Iterable[int] | None) -> bytes:
    import uharfbuzz as hb

    path = fonts.faces(face.family)[face]
    source = hb.Face(hb.Blob.from_file_path(str(path)))
    if codes is None and not source.has_var_data:
        return path.read_bytes()
    plan = hb.SubsetInput()
    if codes is None:
        plan.unicode_set.invert()
    else:
        plan.unicode_set.update(set(codes))
    plan.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
    plan.layout_feature_tag_set.clear()
    plan.layout_feature_tag_set.invert()
    plan.name_id_set.update({13, 14})  # the licence travels with the font
    if source.has_var_data:
        plan.pin_all_axes_to_default(source)
        plan.pin_axis_location(source, "wght", face.weight)
    return bytes(hb.subset(source, plan).blob.data)
