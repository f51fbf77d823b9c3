"""How well taggings agree with labels. This grades the words selected, not a finished page."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from anypage.reading.tagger.adapter import WHOLE
from anypage.reading.tagger.labels import PRINTED, Span, Tagging
from anypage.training.reader.examples import Example

#: A span is lost when more than this share of its letters and digits is not printed.
_LOST_SHARE = 1 / 3
#: Talk is printed when this many letters and digits of one stretch of it are: about three words.
_TALK_LETTERS = 12


def judge(example: Example, found: Tagging) -> dict[str, float]:
    """One example's scores, each from 0 to 1. Punctuation counts for nothing."""

    def letters(span: Span) -> frozenset[int]:
        return frozenset(at for at in range(span.start, span.end) if example.text[at].isalnum())

    wanted, given = ({(s.role, letters(s)) for s in t.spans} for t in (example.tagging, found))
    printed = {at for role, places in given if role in PRINTED for at in places}
    facts = [span for span in example.tagging.spans if span.role in PRINTED]
    starts, ends = [0, *(s.end for s in facts)], [*(s.start for s in facts), len(example.text)]
    talk = [letters(Span("", start, end)) for start, end in zip(starts, ends, strict=True)]
    scores = {
        "title_right": all(role != "title" for role, _ in wanted ^ given),
        "no_talk_printed": all(len(stretch & printed) < _TALK_LETTERS for stretch in talk),
        "nothing_lost": all(
            len(fact - printed) <= _LOST_SHARE * len(fact) for fact in map(letters, facts)
        ),
    }
    known = WHOLE if example.has_occasion else ("category", "lang")
    return {
        **scores,
        "all_three": all(scores.values()),
        "span_f1": 2 * len(wanted & given) / (len(wanted) + len(given)) if wanted or given else 1,
        **{f"{k}_right": getattr(found, k) == getattr(example.tagging, k) for k in known},
    }


def average(judged: Iterable[dict[str, float]]) -> dict[str, float]:
    """The mean of each score, over the examples that have it."""
    columns = defaultdict(list)
    for scores in judged:
        for name, score in scores.items():
            columns[name].append(score)
    return {name: round(fmean(scores), 3) for name, scores in columns.items()}
