from anypage.evaluation.store import Record
from anypage.evaluation.summary import summarise


def test_a_system_that_never_gives_a_page_scores_the_worst_and_not_nothing():
    records = [Record("mute", case, "", "", error="no page") for case in ("a", "b")]
    metrics = summarise(records, 0)["mute"].metrics
    assert [metrics[name].mean for name in ("height", "sound", "reward", "failed")] == [1, 0, 0, 1]
