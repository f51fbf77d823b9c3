"""Text as the encoder's tokens, each with its place in the text."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from anypage.reading.tagger.vocabulary import Vocabulary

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
        self._vocabulary = Vocabulary(model)

    def split(self, text: str) -> list[Piece]:
        """The pieces of `text`. Words in capitals are flagged, and split as if in lower case."""
        quiet = _LONG_WORD.sub(_lower_capitals, _OTHER_BREAKS.sub("\n", text))
        # A lone surrogate cannot be passed on; one character takes its place.
        parts = list(_PARTS.finditer(quiet.encode(errors="replace").decode()))
        model, own_ids = self._vocabulary.model_for(["|", *(part[0] for part in parts)])
        ids = [token + 1 if token else UNKNOWN for token in own_ids]
        pieces: list[Piece] = []
        for part in parts:
            at = part.start()
            if part["break"]:
                pieces += [Piece(END, at, at)] * part["break"].count("\n")
            elif part["tab"]:
                pieces.append(Piece(ids[model.encode("|")[-1]], at, at))
            else:
                words = part[0]
                found = model.encode(words, return_type="offset_mapping")
                for token, (start, end) in zip(found["ids"], found["offsets"], strict=True):
                    start, end = at + end - len(words[start:end].lstrip()), at + end
                    capitals = text[start:end] != quiet[start:end]
                    piece = Piece(ids[token], start, end, capitals)
                    is_joined = token and _NUMBER_AND_STOP.fullmatch(text, start, end)
                    pieces += _part_stop(piece, token, model, ids) if is_joined else [piece]
        return pieces


def _part_stop(piece: Piece, token: int, model: Any, ids: list[int]) -> list[Piece]:
    """The encoder has tokens such as "9.", whose stop may end the sentence and not the span."""
    number = model.piece_to_id(model.id_to_piece(token)[:-1])
    if not number:
        return [piece]
    stop = Piece(ids[model.piece_to_id(".")], piece.end - 1, piece.end)
    return [Piece(ids[number], piece.start, piece.end - 1), stop]


def windows(count: int) -> Iterator[slice]:
    """Overlapping stretches of at most `WINDOW` that cover `count` pieces."""
    for start in range(0, max(count - OVERLAP, 1), WINDOW - OVERLAP):
        yield slice(start, min(start + WINDOW, count))


def _lower_capitals(word: re.Match[str]) -> str:
    lower = word[0].lower()
    return lower if word[0].isupper() and len(lower) == len(word[0]) else word[0]
