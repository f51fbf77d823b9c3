"""Reading a JavaScript object literal as data, without running anything.

JSON5 readers refuse what such literals usually hold: numeric keys, template strings and calls.
"""

import re

from anypage.core import limits

_TOKEN = re.compile(
    r"""\s+|//[^\n]*|/\*.*?(?:\*/|\Z)"""
    r"""|("(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`(?:[^`\\]|\\.)*`?|-?[\w$.]+|.)""",
    re.DOTALL,
)
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)")
_WORDS = {"true": True, "false": False, "null": None}
_CODE = object()  # a value that only running the script would give


def read_literal(source: str) -> tuple[object, list[str]]:
    """The literal that `source` starts with, and the keys left out for holding code."""
    reader = _Reader(source)
    value = reader.value("the whole", 0)
    return (None if value is _CODE else value), reader.skipped


class _Reader:
    def __init__(self, source: str) -> None:
        self._tokens = [token for token in _TOKEN.findall(source) if token][::-1]
        self.skipped: list[str] = []

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else "}"

    def _take(self) -> str:
        return self._tokens.pop() if self._tokens else "}"

    def value(self, key: str, depth: int) -> object:
        limits.enforce(depth, limits.MAX_DEPTH, "levels of nesting in a script", "flatten it")
        token = self._peek()
        value: object = _CODE
        if token in ("{", "["):
            value = self._members(key, depth)
        elif token[0] in "\"'`" and "${" not in token:
            value = _text(self._take())
        elif _NUMBER.fullmatch(token):
            value = float(self._take())
        elif token in _WORDS:
            value = _WORDS[self._take()]
        if value is _CODE or (depth and self._peek() not in ",}]"):
            self._skip()
            self.skipped.append(key)
            return _CODE
        return value

    def _members(self, key: str, depth: int) -> object:
        is_object = self._take() == "{"
        members: list[tuple[str, object]] = []
        while self._peek() not in "}]":
            if is_object:
                key = _text(self._take())
                if self._peek() == ":":
                    self._take()
            if (value := self.value(key, depth + 1)) is not _CODE:
                members.append((key, value))
            if self._peek() == ",":
                self._take()
        self._take()
        return dict(members) if is_object else [value for _, value in members]

    def _skip(self) -> None:
        depth = 0
        while self._tokens and (depth or self._peek() not in ",}]"):
            token = self._take()
            depth = max(0, depth + (token in "{[(") - (token in "}])"))


def _text(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token[0] in "\"'`" else token
