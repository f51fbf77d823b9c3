import contextlib
import random
import subprocess
import sys

import psutil
import pytest
from PIL import Image

from anypage.core.canvas import Canvas
from anypage.core.pictures import encode_image
from anypage.quality.reward import Curve
from anypage.training.rollouts import Target, measure_replies

TARGET = Target(Canvas(300, 200))


def page(lines, extra=""):
    """Ten lines fill the canvas."""
    body = "".join(
        f"<p>This is line {number} of many, not {number + 50}</p>" for number in range(lines)
    )
    style = "*{margin:0}p{font:14px/20px Inter;height:20px}p:first-child{font-size:19px}"
    return f"<html><style>{style}</style><body>{body}{extra}</body></html>"


def rewards(replies, target=TARGET, **options):
    return [r.reward(**options) for r in measure_replies(replies, [target] * len(replies))]


@pytest.mark.parametrize("kind", ["sound", "paper"])
def test_what_is_not_a_whole_page_earns_nothing(kind):
    too_deep = f"<html><body>{'<div>' * 500}</body></html>"
    bad = ["", "Sorry, I cannot.", page(10)[:-30], too_deep]
    assert rewards([*bad, f"```html\n{page(10)}\n```"], kind=kind) == [0, 0, 0, 0, 1]


def test_no_page_is_the_worst_on_every_figure():
    [rollout] = measure_replies(["Sorry."], [TARGET])
    assert rollout.statistics() == {"rendered": 0, "height": 1, "sound": 0, "placed": 0}


def test_a_reference_is_copied_or_shows_what_an_intention_asks():
    other = page(10).replace("line", "row").replace("many", "few")
    for intention in ("", "A notice: line 3 of many"):
        own, wrong = rewards([page(10), other], Target(TARGET.canvas, (), (), intention, page(10)))
        assert own == 1 > 0.5 > wrong


def test_a_batch_scores_as_its_pages_do_alone():
    rng = random.Random(0)
    replies = [rng.choice(["junk", page(rng.randint(1, 20))]) for _ in range(12)]
    assert rewards(replies) == [rewards([reply])[0] for reply in replies]


def test_overflow_is_not_repaired_and_the_curve_is_settable():
    assert rewards([page(12)], kind="paper") == [pytest.approx(0.8)]
    assert rewards([page(12)], kind="paper", curve=Curve(alpha=3)) == [pytest.approx(0.4)]


def test_only_our_reward_misses_a_dropped_picture():
    picture = encode_image(Image.new("RGB", (30, 20), "red"))
    target = Target(
        TARGET.canvas,
        tuple(f"This is line {n} of many, not {n + 50}" for n in range(8)),
        (picture,),
    )
    replies = [page(8, '<img src="image_0_99x99.png" alt="red">'), page(8)]
    assert rewards(replies, target, kind="paper") == [1, 1]
    kept, dropped = rewards(replies, target)
    assert kept > 0.95 > 0.75 > dropped


def test_a_killed_browser_is_not_the_models_fault():
    assert rewards([page(10)]) == [1]
    browsers = [p for p in psutil.Process().children(recursive=True) if "chrom" in p.name()]
    assert browsers
    for process in reversed(browsers):
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    assert rewards([page(10)] * 5) == [1] * 5


def test_the_reward_and_the_help_load_no_training_library():
    code = (
        "import sys, anypage.training.exports.verl_reward, anypage.cli.train;"
        "print(*{'torch', 'transformers', 'trl', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
