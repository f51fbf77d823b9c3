"""Tells which language a text is in, from its script and its commonest words."""

import re
from collections import Counter
from functools import cache

from anypage.rules.lexicon import table

_SAMPLE_CHARS = 4000
_NOT_PROSE = re.compile(r"\S*(?:@|://|\.\w\w|\{\{)\S*")


def language_of(text: str) -> str:
    """The language's two-letter code; English when nothing says otherwise."""
    words = [word for word in text[:_SAMPLE_CHARS].split() if not _NOT_PROSE.match(word[:80])]
    sample = " ".join(words).lower().replace("’", "'")
    latin = len(re.findall("[a-zà-ÿ]", sample))
    for lang, (script, telltale) in table("languages")["scripts"].items():
        if 3 * len(re.findall(f"[{script}]", sample)) > latin and re.search(telltale, sample):
            return str(lang)
    found = Counter(re.findall(r"[^\W\d_]+'?", sample))
    scores = {
        lang: sum(min(found[word], 3) for word in common & found.keys())
        for lang, common in _common_words().items()
    }
    for lang, letters in table("languages")["letters"].items():
        scores[lang] += min(len([word for word in found if re.search(letters, word)]), 6) // 2
    best = max(scores, key=lambda lang: scores[lang])
    # One foreign word is a dish or a name, unless there is next to nothing else.
    return best if scores[best] > 1 or len(words) < 6 else "en"


@cache
def _common_words() -> dict[str, frozenset[str]]:
    return {lang: frozenset(words.split()) for lang, words in table("languages")["words"].items()}
