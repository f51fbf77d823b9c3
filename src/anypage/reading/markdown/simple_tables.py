"""Pandoc's simple tables: columns lined up with spaces, under a header and a row of dashes."""

import re
from bisect import bisect_right

from markdown_it.rules_block import StateBlock

_DASHES = re.compile(r" *-{2,}(?: +-{2,})+ *")


def simple_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A block rule for markdown-it. The table ends at a blank line or another row of dashes."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] : state.eMarks[number]].expandtabs(4)

    if start + 2 >= end or not _DASHES.fullmatch(line(start + 1)) or state.isEmpty(start + 2):
        return False
    if silent:
        return True
    edges = [dashes.start() for dashes in re.finditer("-+", line(start + 1))]
    stop = start + 2
    while stop < end and not state.isEmpty(stop) and not _DASHES.fullmatch(line(stop)):
        stop += 1
    state.push("table_open", "table", 1)
    for number in (start, *range(start + 2, stop)):
        tag = "th" if number == start else "td"
        state.push("tr_open", "tr", 1)
        for cell in _cells(line(number), edges):
            state.push(f"{tag}_open", tag, 1)
            words = state.push("inline", "", 0)
            words.content, words.children = cell, []
            state.push(f"{tag}_close", tag, -1)
        state.push("tr_close", "tr", -1)
    state.push("table_close", "table", -1)
    state.line = stop + (stop < end and not state.isEmpty(stop))
    return True


def _cells(line: str, edges: list[int]) -> list[str]:
    """A row's cells, by its wide gaps if it has enough, or else by where each word ends."""
    if len(parts := re.split(r" {2,}", line.strip())) == len(edges):
        return parts
    cells: list[list[str]] = [[] for _ in edges]
    for word in re.finditer(r"\S+", line):
        cells[max(0, bisect_right(edges, word.end() - 1) - 1)].append(word[0])
    return [" ".join(words) for words in cells]
