"""Cutting CSS values into their parts."""

import re
from functools import lru_cache

_PIECE = re.compile(r""""[^"]*"|'[^']*'|[\w.%#-]+|.""", re.DOTALL)


@lru_cache(maxsize=4096)
def split(value: str, separator: str = " ") -> tuple[str, ...]:
    """The parts of a value, leaving brackets and strings whole. " " stands for any white space."""
    parts, depth = [""], 0
    for piece in _PIECE.findall(value):
        depth += (piece == "(") - (piece == ")")
        if (" " if piece.isspace() else piece) == separator and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return tuple(part.strip() for part in parts if part.strip())


def four(value: str) -> tuple[str, str, str, str]:
    """A shorthand's values for top, right, bottom and left, or for the corners from top left."""
    parts = split(value)
    top, right = parts[0], parts[1 % len(parts)]
    return top, right, parts[2] if len(parts) > 2 else top, parts[3] if len(parts) > 3 else right
