from collections import Counter
from random import Random

import pytest

from anypage.reading.tagger.labels import PRINTED, parse_labelled, write_labelled
from anypage.training.reader.examples import Example, our_examples
from anypage.training.reader.scoring import judge
from anypage.training.reader.varying import Varier


@pytest.fixture(scope="module")
def examples():
    return our_examples()


def test_no_held_out_text_is_trained_on(examples):
    trained, held_out = examples
    assert len(held_out) > 200
    assert not {e.text for e in trained} & {e.text for e in held_out}


def test_labels_survive_writing_and_reading(examples):
    for text, tagging, *_ in examples[1]:
        [(again, read)] = parse_labelled(write_labelled(text, tagging))
        assert (again, read.spans, read.category) == (text, tagging.spans, tagging.category)


def test_varying_keeps_every_printed_span_whole(examples):
    varier, changed = Varier(examples[1], Random(0)), 0
    for example in examples[1] * 4:
        text, tagging, *_ = varier.vary(example)
        changed += text != example.text
        before, after = (
            Counter(span.role for span in each.spans if span.role in PRINTED)
            for each in (example.tagging, tagging)
        )
        assert before <= after and before["title"] == after["title"]
        for span in tagging.spans:
            words = text[span.start : span.end]
            assert words == words.strip() != "" and "\n" not in words
    assert changed > len(examples[1])


def test_laid_out_copy_borrows_the_talk_of_other_messages():
    labelled = (
        "# notice sign | en\n[look A4] please\n[title Wet paint]\n[text Take care]\nThanks, Jo\n"
        "# notice sign | pl\n[title Remont]\n[text Prosimy o cierpliwość]\n"
    )
    english, polish = (Example(*pair) for pair in parse_labelled(labelled))
    varier = Varier([english, polish], Random(0))
    varied = {write_labelled(*varier.vary(polish)[:2]) for _ in range(100)}
    assert (
        "# notice sign | pl\n[look A4] please\n"
        "[title Remont]\n[text Prosimy o cierpliwość]\nThanks, Jo\n"
    ) in varied


@pytest.mark.parametrize(
    ("found", "failed"),
    [
        ("could you please do [title Spring Fair!] [text bring a rug]", None),
        ("could you please do Spring [title Fair]! [text bring a rug]", "title_right"),
        ("[text could you please do] [title Spring Fair]! [text bring a rug]", "no_talk_printed"),
        ("could you please do [title Spring Fair]! [look bring a rug]", "nothing_lost"),
    ],
)
def test_each_kind_of_error_is_counted(found, failed):
    wanted = "could you please do [title Spring Fair]! [note bring a rug]"
    [example], [(_, tagging)] = (parse_labelled(f"# other | en\n{t}") for t in (wanted, found))
    scores = judge(Example(*example), tagging)
    assert scores["all_three"] == (failed is None)
    assert not scores.get(failed)
