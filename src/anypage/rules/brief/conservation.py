"""The safety net: whatever the readers did, no content of the brief may be missing."""

import html
import re
from collections.abc import Iterable

from msgspec.structs import replace

from anypage.core.outline import Block, Item, Outline
from anypage.rules.entities import mark
from anypage.rules.lexicon import Lexicon, fold
from anypage.rules.result import strings_of

# A number, a character of a script without spaces, or a word.
_TOKEN = re.compile(r"\d+|[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\d_\u0e00-\u0e7f\u3040-\u9fff]+")
_MARKUP = re.compile(
    r"!\[[^\]\n]{0,300}\][(\[][^)\n]{0,2000}[)\]]|\]\(#[^)\n]{0,200}\)|\]\[[^\]\n]{0,80}\]|<br ?/?>"
    r"|^[ >]{0,12}(?:o|\d{1,9}[a-z]?[.)]|[-*+]? ?\[[xX]\])(?=\s)"
    r"|^ {0,3}(?:\[[^\]\n]{1,80}\]:|```|~~~).*"
    r"|\]\(tel:[^)\n]{0,40}\)|https?://(?:www\.)?|mailto:"
)
#: Words that only join others, which the readers may leave out. Phrases come before words.
_CONNECTIVE = (
    "{amounts_to}|{happening}|{contact_link}|{price_link}|{copula}|{aside_link}|{earlier}|{then}"
    "|{charging}|{called}|{concerning}|{since}|{on}|{at}|{in}|{indefinite}|{possessive}|{please}|{filler}"
)
#: Words that only carry a story along.
_NARRATIVE = "{ask}|{staging}|{owning}|{making}|{greeting}|{pronoun}|{article}|{minor}|{verb}"


def conserve(brief: str, outline: Outline, spent: Iterable[str], lexicon: Lexicon) -> Outline:
    """`outline` plus, word for word, each sentence that has a word on neither page nor `spent`."""
    known = _tokens(" ".join([*strings_of(outline), *spent]))
    lost = []
    for line in brief.splitlines():
        plain = html.unescape(_MARKUP.sub(" ", line))
        if not _missing(plain, known, lexicon):
            continue
        for sentence in mark(" ".join(plain.split()), lexicon).sentences():
            if missing := _missing(sentence.raw, known, lexicon):
                lost.append(Item(text=sentence.raw.lstrip("#>*- ")))
                known |= missing
    if not lost:
        return outline
    body = [block for block in outline.blocks if block.place != "footer"]
    footer = [block for block in outline.blocks if block.place == "footer"]
    return replace(outline, blocks=(*body, Block("paragraph", items=tuple(lost)), *footer))


def passed_over(
    statements: Iterable[str], outline: Outline, spent: Iterable[str], lexicon: Lexicon
) -> list[str]:
    """The runs of words in a story's statements that are on neither the page nor `spent`."""
    known = _tokens(" ".join([*strings_of(outline), *spent]))
    runs: list[str] = []
    for statement in statements:
        plain = lexicon.pattern(_NARRATIVE).sub(" ", fold(statement))
        missing = {word for word in _missing(plain, known, lexicon) if len(word) > 2}
        kept = (word if _tokens(word) & missing else "\n" for word in statement.split())
        runs += filter(None, (run.strip(" ,.!?") for run in " ".join(kept).split("\n")))
    return runs


def _missing(text: str, known: set[str], lexicon: Lexicon) -> set[str]:
    if not _tokens(text) - known:
        return set()
    if not _tokens(re.sub(r"[*_~`]", "", text)) - known:  # emphasis inside a word
        return set()
    return _tokens(lexicon.pattern(_CONNECTIVE).sub(" ", fold(text))) - known


def _tokens(text: str) -> set[str]:
    return set(_TOKEN.findall(fold(text).casefold()))
