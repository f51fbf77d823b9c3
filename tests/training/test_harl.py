import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import anypage
from anypage.cli.main import main
from anypage.core.errors import InputError
from anypage.training.curves import read_curves

DEMO = {"pages": 100, "sft_steps": 70, "harl_steps": 2, "prompts": 4}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The whole demonstration, trained just long enough for some replies to be pages."""
    folder = tmp_path_factory.mktemp("demo")
    return folder, Path(anypage.train("demo", output=folder, **DEMO)["folder"])


@pytest.mark.parametrize("reward", ["paper", "sound-0.3"])
def test_the_browsers_rewards_move_every_layer(demo, reward):
    folder, trial = demo
    history = read_curves(trial / reward / "curves.csv")
    assert all(step["reward_std"] > 0 and 0 < step["rendered"] <= 1 for step in history)
    assert history[0]["kl"] == pytest.approx(0, abs=1e-6)
    assert history[1]["kl"] > 0
    before, after = (load_file(f / "model.safetensors") for f in (folder / "sft", trial / reward))
    assert not any(torch.equal(before[n], after[n]) for n in before if "visual" not in n)


def test_the_demonstration_reports_and_is_not_repeated(demo, capsys):
    folder, trial = demo
    saved = {path: path.stat().st_mtime_ns for path in folder.rglob("*.safetensors")}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in DEMO.items()]
    assert main(["train", "demo", "-o", str(folder), *flags]) == 0
    assert capsys.readouterr().out == (trial / "results.md").read_text()
    assert saved == {path: path.stat().st_mtime_ns for path in saved}
    assert {"curves.png", "pages.png"} < {path.name for path in trial.iterdir()}


def test_harl_on_an_adapter_refers_to_the_merged_model(signs, untrained, tmp_path):
    shared = {"data": signs, "task": "compose", "batch": 2, "micro_batch": 10, "samples": 0}
    anypage.train("sft", model=untrained, output=tmp_path / "sft", steps=3, rate=0.02, **shared)
    options = {"steps": 1, "max_tokens": 8, "output": tmp_path / "harl"}
    anypage.train("harl", model=f"hf:{tmp_path / 'sft'}", **options, **shared)
    assert read_curves(tmp_path / "harl/curves.csv")[0]["kl"] == pytest.approx(0, abs=1e-6)
    assert json.loads((tmp_path / "harl/anypage.json").read_text())["tasks"] == ["compose"]


def test_too_few_prompts_for_a_step_are_refused(signs, untrained, tmp_path):
    with pytest.raises(InputError, match="64 prompts and there are 16"):
        anypage.train("harl", data=signs, model=untrained, task="make", output=tmp_path)
