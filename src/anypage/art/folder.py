"""Pictures from the user's folder, matched by their names."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from anypage.art.motifs import is_mark
from anypage.art.source import ArtSource, ImageSource, Wanted, crop_to
from anypage.core import limits
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.files import read_bytes, read_text
from anypage.core.pictures import open_image
from anypage.resources.icons import singulars, words_in

_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif", ".bmp", ".tif", ".tiff"}
_COMMON = frozenset(words_in("the and with for from img dsc image photo photograph picture"))


class FolderSource(ImageSource):
    """Matches alt text against each file's name, its folders, and a `.txt` caption beside it.

    A slot that nothing matches takes a picture that is still unused. A logo, icon or portrait
    never does: built-in art stands in for it, as it does once the folder is used up.
    """

    def __init__(self, folder: Path) -> None:
        self._words: dict[Path, set[str]] = {}
        for path in folder.rglob("*"):
            relative = path.relative_to(folder)
            hidden = any(part.startswith(".") for part in relative.parts)
            if path.suffix.lower() in _SUFFIXES and not hidden and path.is_file():
                self._words[path] = _terms(f"{relative.with_suffix('')} {_caption(path)}")
                count = len(self._words)
                limits.enforce(count, limits.MAX_ROWS, f"pictures in {folder}", "name a subfolder")
        if not self._words:
            raise InputError(f"{folder} holds no PNG, JPEG or WebP; name a folder of pictures.")
        self._spread = Counter(term for terms in self._words.values() for term in terms)
        self._paths = sorted(self._words)

    def make(self, wanted: Sequence[Wanted]) -> list[Asset]:
        return [self.make_for_page([one])[0] for one in wanted]

    def make_for_page(self, wanted: Sequence[Wanted]) -> list[Asset]:
        """As `make`, using no file twice; the best matches choose first."""
        matches = [
            (score, slot, path)
            for slot, terms in enumerate(_terms(one.alt) for one in wanted)
            for path in self._paths
            if (score := sum(1 / self._spread[term] for term in terms & self._words[path]))
        ]
        chosen: dict[int, Path] = {}
        for _, slot, path in sorted(matches, key=lambda match: -match[0]):
            if slot not in chosen and path not in chosen.values():
                chosen[slot] = path
        for slot, one in enumerate(wanted):
            spare = [p for p in self._paths if p not in chosen.values() and not self._is_mark(p)]
            if slot not in chosen and spare and not is_mark(one.alt, one.width, one.height):
                chosen[slot] = spare[one.seed % len(spare)]
        return [
            _fitted(chosen[slot], one) if slot in chosen else ArtSource().make([one])[0]
            for slot, one in enumerate(wanted)
        ]

    def _is_mark(self, path: Path) -> bool:
        return bool(self._words[path] & {"logo", "icon"})


def _terms(text: str) -> set[str]:
    words = (word for word in words_in(text) if len(word) > 2 and not word.isdigit())
    return {form for word in words if word not in _COMMON for form in singulars(word)}


def _caption(picture: Path) -> str:
    caption = picture.with_suffix(".txt")
    return read_text(caption) if caption.is_file() and caption.stat().st_size else ""


def _fitted(path: Path, wanted: Wanted) -> Asset:
    from PIL import ImageOps

    image = open_image(read_bytes(path), str(path))
    if "logo" in path.stem.lower():
        image = ImageOps.pad(image.convert("RGBA"), (wanted.width, wanted.height))
    return crop_to(image, wanted)
