"""What a text must hold for a pattern to match, worked out without compiling the pattern.

Compiling is most of the cost of a first reading, and most patterns fail for want of a word.
Whatever is not understood here is taken to need nothing, so no match is ever ruled out wrongly.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

#: Alternatives, each of which needs all its parts: letters, a {name}, or further alternatives.
Needs = tuple[tuple["str | Needs", ...], ...]

_LIKE_ASCII = str.maketrans("\u0130\u212a", "IK")  # to `re`, though not to `upper`
_PART = re.compile(
    r"""(?P<part>
        \{[A-Za-z_]+\} | \\d
        | [A-Za-z0-9 ,:;'/@&#%=_-]+(?![?*+]|\{[\d,])   # letters, but for one that is repeated
    )
    | \\(?P<sign>[+.?()]) | (?P<digit>\[[0-9]+(?:-[0-9])?\]) | \[(?P<signs>[!?.,:;]+)\]
    | (?P<open> \( (?:\?<?[=!] | \?-?i?: | \?> | (?:\?P)?<\w+>)? )
    | (?P<optional> (?:[?*] | \{0?,\d*\} | \{0\}) [?+]? )
    | (?: \+ | \{\d+,?\d*\} ) [?+]?
    | <\w+\*?> | \[\^?\]?(?:\\.|[^\]\\])*\] | \\(?:u.{4}|x..|.) | .""",
    re.VERBOSE | re.DOTALL,
)


@cache
def needs_of(source: str) -> Needs:
    """The needs of a pattern with the shorthands of `lexicon`."""
    return _alternatives(_PART.finditer(source))


def _alternatives(tokens: Iterator[re.Match[str]]) -> Needs:
    """Read up to the end of the group. A part that needs nothing is an empty string."""
    found: list[list[str | Needs]] = [[]]
    for token in tokens:
        if token[0] == ")":
            break
        if token[0] == "|":
            found.append([])
        elif token["open"]:
            group = _alternatives(tokens)
            found[-1].append("" if token[0].endswith("!") else group)
        elif token["optional"]:
            found[-1][-1] = ""
        elif token["signs"]:
            found[-1].append(tuple((sign,) for sign in token["signs"]))
        else:
            part = "\\d" if token["digit"] else token["part"] or token["sign"] or ""
            found[-1].append(part if part.startswith(("{", "\\")) else part.upper())
    return tuple(tuple(filter(None, parts)) for parts in found)


class Supply:
    """What one text holds. `define` gives a name's plain words, and the needs of its others."""

    def __init__(self, text: str, define: Callable[[str], tuple[frozenset[str], Needs]]) -> None:
        text = text.translate(_LIKE_ASCII)
        self._letters = text.upper()
        self._words = {word.upper() for word in re.findall(r"\w+", text)}
        self._define = define
        self._known = {"\\d": any(map(str.isdecimal, text))}

    def meets(self, needs: Needs) -> bool:
        """False only if the pattern cannot match anywhere in the text."""
        return any(all(map(self._holds, parts)) for parts in needs)

    def _holds(self, part: str | Needs) -> bool:
        if not isinstance(part, str):
            return self.meets(part)
        if part[0] not in "{\\":
            return part in self._letters
        if part not in self._known:
            words, others = self._define(part[1:-1])
            self._known[part] = not words.isdisjoint(self._words) or self.meets(others)
        return self._known[part]
