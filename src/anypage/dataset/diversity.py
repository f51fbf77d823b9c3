"""How varied a dataset's words are, and how much of its test split can be found in training."""

from collections.abc import Iterable

from msgspec import Struct

from anypage.dataset.schema import Row
from anypage.dataset.tasks import texts_of
from anypage.quality.goal import words_in

#: A text of this many words is about its subject. Shorter ones, such as "Total", are anyone's.
SUBJECT_WORDS = 5


class Diversity(Struct, frozen=True):
    """An overlap is a share of the test split's, and None if that has none."""

    vocabulary: int  # different printed words; numbers do not count
    intention_overlap: float | None
    text_overlap: float | None  # of the printed texts of `SUBJECT_WORDS` or more


def diversity(rows: Iterable[Row]) -> Diversity:
    """Measure rows in any order. Texts are compared without case, spacing or punctuation."""
    vocabulary: set[str] = set()
    trained: set[int] = set()
    intentions: list[int] = []
    texts: list[int] = []
    for row in rows:
        printed = [words_in(text) for text in texts_of(row)]
        vocabulary.update(word for words in printed for word in words if word.isalpha())
        own = [hash(("text", *words)) for words in printed if len(words) >= SUBJECT_WORDS]
        intention = [hash(("intention", *words_in(row.intention)))] if row.intention else []
        if row.split == "train":
            trained.update(own, intention)
        elif row.split == "test":
            intentions += intention
            texts += own

    def overlap(tested: list[int]) -> float | None:
        return sum(key in trained for key in tested) / len(tested) if tested else None

    return Diversity(len(vocabulary), overlap(intentions), overlap(texts))
