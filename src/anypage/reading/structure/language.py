"""A text's language, guessed from its script and its commonest words."""

import re
import unicodedata
from collections import Counter

#: Enough to tell, however long the text.
_SAMPLE_CHARS = 4000
_SCRIPTS = {
    "ARABIC": "ar", "ARMENIAN": "hy", "BENGALI": "bn", "CJK": "zh", "CYRILLIC": "ru",
    "DEVANAGARI": "hi", "GEORGIAN": "ka", "GREEK": "el", "HANGUL": "ko", "HEBREW": "he",
    "HIRAGANA": "ja", "KATAKANA": "ja", "TAMIL": "ta", "TELUGU": "te", "THAI": "th",
}  # fmt: skip
#: Letters that set a language apart from the commonest one of its script.
_LETTERS = {"ru": ("uk", "іїєґ"), "ar": ("fa", "پچژگی")}
_WORDS = {
    "en": "the and of to with for our your is are at from in on",
    "de": "und der die das mit für von ist im zum zur wir uhr auf",
    "fr": "et le les des du au aux pour avec est une sur nous de la",
    "es": "y el los las con para del por una es de la en",
    "it": "e il di con per della del una che al alla gli la",
    "pt": "e os com para do da uma não em ao de",
    "nl": "en het een van met voor op uur de",
    "sv": "och att med för på är av till",
    "pl": "i w z na się jest dla oraz",
    "tr": "ve bir için ile bu",
}


def language_of(text: str) -> str:
    """A language tag for the text; `en` where nothing tells."""
    sample = text[:_SAMPLE_CHARS].casefold()
    names = (
        unicodedata.name(letter, "").partition(" ")[0] for letter in sample if letter.isalpha()
    )
    scripts = Counter(_SCRIPTS.get(name, "") for name in names)
    latin = scripts.pop("", 0)
    # Addresses and brands are in Latin letters everywhere, and an ideograph stands for a word.
    if 3 * scripts.total() > latin:
        found = scripts.most_common(1)[0][0]
        other, letters = _LETTERS.get(found, ("", ""))
        if found == "zh" and scripts["ja"]:
            return "ja"
        return other if any(letter in sample for letter in letters) else found
    words = Counter(word for word in re.split(r"[\s,;:!?]+", sample))
    scores = {tag: sum(words[word] for word in own.split()) for tag, own in _WORDS.items()}
    best = max(scores, key=lambda tag: scores[tag])
    return best if scores[best] > 1 else "en"
