import difflib
import random

import pytest

from anypage.evaluation.merging import merge_neighbours
from anypage.evaluation.similarity import Ceilings, Similarity
from tests.support.plain_design2code import merge_plainly, page_pair


@pytest.mark.parametrize("damage", [0.2, 0.6, 1.0])
def test_ruling_joins_out_never_changes_the_merge(damage):
    joined = 0
    for seed in range(40):
        predicted, reference = page_pair(seed, 1 + seed % 14, damage)
        ours = merge_neighbours(predicted, reference, Similarity())
        plain = merge_plainly(*([b.text for b in blocks] for blocks in (predicted, reference)))
        assert tuple([b.text for b in blocks] for blocks in ours) == plain, seed
        joined += len(predicted) + len(reference) - sum(map(len, ours))
    assert joined > 10


def test_similarity_is_difflibs_on_short_long_and_non_latin_text():
    rng = random.Random(0)
    texts = ["".join(rng.choices("abcde fgé中😀", k=size)) for size in (1, 5, 40, 199, 200, 420)]
    expected = [[difflib.SequenceMatcher(None, a, b).ratio() for b in texts] for a in texts]
    assert Similarity().matrix(texts, texts).tolist() == expected


def test_a_ceiling_is_never_below_the_similarity_in_either_direction():
    rng = random.Random(1)
    texts = ["".join(rng.choices("abc é😀", k=size)) for size in (1, 1, 2, 7, 8, 64, 65, 250)]
    scores, ceilings = Similarity().matrix(texts, texts), Ceilings(texts)
    for index, text in enumerate(texts):
        assert (ceilings.of(text) >= scores[index]).all()
        assert (ceilings.of(text) >= scores[:, index]).all()
    assert Ceilings(["abcd", "dcba", "xyzw"]).of("abcd").tolist() == [1, 0.25, 0]
