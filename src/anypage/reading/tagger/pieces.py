"""Text as the encoder's tokens, each with its place in the text."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# XLM-RoBERTa's ids. Its other tokens are those of its SentencePiece model, plus one.
START, PADDING, END, UNKNOWN = 0, 1, 2, 3
#: The most tokens that the model sees at once. Few examples are longer.
WINDOW = 320
#: Tokens that neighbouring windows share, so that each is judged with words on both sides.
OVERLAP = 64

# A line break is kept, with a second one if a blank line follows; other runs of them are not.
_PARTS = re.compile(r"(?P<break>\n(?:[^\S\n]*\n)?)\s*|(?P<tab>\t[^\S\n]*)|[^\n\t]+")
_OTHER_BREAKS = re.compile(r"\r(?!\n)|[\v\f\x85\u2028\u2029]")
# Shorter words in capitals are often abbreviations, which the encoder knows as they are.
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_NUMBER_AND_STOP = re.compile(r"[0-9]+\.")


class Piece(NamedTuple):
    """One token. A line break, a tab or a lone space covers no characters."""

    id: int
    start: int
    end: int
    capitals: bool = False


class Splitter:
    """Splits text into pieces."""

    def __init__(self, model: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model = SentencePieceProcessor(model_file=str(model))
        self._tab: int = self._model.encode("|")[-1] + 1

    def split(self, text: str) -> list[Piece]:
        """The pieces of `text`. Words in capitals are flagged, and split as if in lower case."""
        quiet = _LONG_WORD.sub(_lower_capitals, _OTHER_BREAKS.sub("\n", text))
        pieces: list[Piece] = []
        for part in _PARTS.finditer(quiet):
            at = part.start()
            if part["break"]:
                pieces += [Piece(END, at, at)] * part["break"].count("\n")
            elif part["tab"]:
                pieces.append(Piece(self._tab, at, at))
            else:
                # A lone surrogate cannot be passed on; one character takes its place.
                words = part[0].encode(errors="replace").decode()
                found = self._model.encode(words, return_type="offset_mapping")
                for token, (start, end) in zip(found["ids"], found["offsets"], strict=True):
                    start, end = at + end - len(words[start:end].lstrip()), at + end
                    capitals = text[start:end] != quiet[start:end]
                    piece = Piece(token + 1 if token else UNKNOWN, start, end, capitals)
                    pieces += self._part_stop(piece, text)
        return pieces

    def _part_stop(self, piece: Piece, text: str) -> list[Piece]:
        """The encoder has tokens such as "9.", whose stop may end the sentence and not the span."""
        if piece.id == UNKNOWN or not _NUMBER_AND_STOP.fullmatch(text, piece.start, piece.end):
            return [piece]
        number = self._model.piece_to_id(self._model.id_to_piece(piece.id - 1)[:-1])
        if not number:
            return [piece]
        stop = Piece(self._model.piece_to_id(".") + 1, piece.end - 1, piece.end)
        return [Piece(number + 1, piece.start, piece.end - 1), stop]


def windows(count: int) -> Iterator[slice]:
    """Overlapping stretches of at most `WINDOW` that cover `count` pieces."""
    for start in range(0, max(count - OVERLAP, 1), WINDOW - OVERLAP):
        yield slice(start, min(start + WINDOW, count))


def _lower_capitals(word: re.Match[str]) -> str:
    lower = word[0].lower()
    return lower if word[0].isupper() and len(lower) == len(word[0]) else word[0]
