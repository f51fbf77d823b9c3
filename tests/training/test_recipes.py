import json

import pytest

import anypage
from anypage.cli.main import main
from anypage.training.cases import Case
from anypage.training.demo import experiment, trials
from anypage.training.demo.notices import draw_notice
from anypage.training.demo.trials import Trial
from anypage.training.rollouts import Target

DEMO = {"seeds": 1, "pages": 60, "sft_steps": 50, "harl_steps": 1, "prompts": 4}


def test_the_demonstration_chooses_on_validation_and_reports(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(experiment, "_GAMMAS", (0.3,))
    monkeypatch.setattr(experiment, "_SFT_BATCH", 8)
    monkeypatch.setattr(experiment, "_HARL_BATCH", 4)
    systems = anypage.train("demo", output=tmp_path, **DEMO)["systems"]
    scaled = [figures for name, figures in systems.items() if name.endswith("scaled")]
    assert len(scaled) == 4
    stored = [path.name for path in tmp_path.glob("seed-0/trials/*harl-sound*")]
    assert sorted(name.split("-")[0] for name in stored) == ["test", "val", "val"]
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in DEMO.items()]
    capsys.readouterr()
    assert main(["train", "demo", "-o", str(tmp_path), *flags]) == 0
    assert capsys.readouterr().out == (tmp_path / "results.md").read_text()
    assert {"curves.png", "pages.png"} < {path.name for path in tmp_path.iterdir()}


def test_scaling_changes_the_type_alone():
    notice = draw_notice(0, 0)
    case = Case("", [], Target(notice.metadata.canvas))
    large, small = (trials.scaled([Trial(notice.html)], [case], by)[0] for by in (2, 0.5))
    assert large.type_size == pytest.approx(4 * small.type_size)
    assert (large.is_good, small.is_good, small.height) == (False, True, 0)


def test_table_4_has_its_arms_on_the_same_rows_each_with_room_to_answer(signs, tuned, tmp_path):
    options = {"subset": [4], "steps": 1, "batch": 4, "micro_batch": 10, "sample": 1, "limit": 8}
    table = anypage.train("ablation", data=signs, model=tuned, output=tmp_path, **options)["table"]
    assert all(arm in table for arm in ("4 rows", "Flat, all rows", "all rows, HARL", "Height"))

    def stored(arm, name):
        return json.loads((tmp_path / arm / name).read_text())

    flat, html = (stored(arm, "examples.json")["content"] for arm in ("flat", "html"))
    assert flat["keys"] == html["keys"] and flat["longest"] != html["longest"]
    systems = stored("eval", "run.json")["settings"]
    for name, chosen in (("Flat", flat), ("HTML/CSS", html)):
        assert json.loads(systems[f"system {name}, all rows"])[4] > chosen["longest"]
