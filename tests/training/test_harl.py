import json
from functools import partial

import pytest
import torch
import transformers
import trl
from safetensors.torch import load_file

import anypage
from anypage.core.errors import InputError, ModelError
from anypage.training.curves import read_curves
from anypage.training.harl import sampling_arguments


@pytest.fixture
def harl(signs, tuned, tmp_path):
    options = {"task": "compose", "batch": 2, "micro_batch": 10, "max_tokens": 40, "samples": 0}
    return partial(anypage.train, "harl", data=signs, model=tuned, output=tmp_path, **options)


def test_the_browsers_reward_moves_every_layer(harl, tuned, tmp_path):
    summary = harl(steps=2, rate=1e-4, batch=4)
    history = read_curves(tmp_path / "curves.csv")
    assert all(step["reward_std"] > 0 and 0 < step["rendered"] <= 1 for step in history)
    assert summary["last_height"] == pytest.approx(1 - summary["last_rendered"], abs=0.05)
    assert history[0]["kl"] == pytest.approx(0, abs=1e-6)
    assert history[1]["kl"] > 0
    before, after = (load_file(folder / "model.safetensors") for folder in (tuned, tmp_path))
    assert not any(torch.equal(before[n], after[n]) for n in before if "visual" not in n)
    assert json.loads((tmp_path / "anypage.json").read_text())["max_pixels"] == 80 * 80


def test_an_adapter_refers_to_the_merged_model_and_samples_by_the_micro_batch(
    harl, signs, tuned, tmp_path, monkeypatch
):
    shared = {"data": signs, "task": "compose", "batch": 2, "samples": 0}
    anypage.train("sft", model=tuned, output=tmp_path / "sft", steps=2, rate=1e-3, **shared)
    sizes, generate = [], transformers.GenerationMixin.generate

    def watch(self, **options):
        sizes.append(len(options["input_ids"]))
        return generate(self, **options)

    monkeypatch.setattr(transformers.GenerationMixin, "generate", watch)
    harl(model=f"hf:{tmp_path / 'sft'}", steps=1, micro_batch=5, output=tmp_path / "harl")
    assert sizes == [5, 5]
    assert read_curves(tmp_path / "harl/curves.csv")[0]["kl"] == pytest.approx(0, abs=1e-6)
    assert json.loads((tmp_path / "harl/anypage.json").read_text())["tasks"] == ["compose"]


def test_a_run_in_which_nothing_is_a_page_stops_and_says_why(harl, tmp_path):
    with pytest.raises(ModelError, match=r"No rollout .* 5 steps.* cut off at 2 tokens. Raise"):
        harl(steps=50, max_tokens=2)
    assert not (tmp_path / "summary.json").exists()


@pytest.mark.parametrize(("vllm", "mode"), [("colocate",) * 2, ("http://localhost:8000", "server")])
def test_trl_takes_our_settings_for_vllm(vllm, mode):
    config = trl.GRPOConfig(use_cpu=True, bf16=False, **sampling_arguments(vllm, 7))
    assert (config.use_vllm, config.vllm_mode, config.generation_kwargs) == (True, mode, None)


def test_too_few_prompts_for_a_step_are_refused(harl):
    with pytest.raises(InputError, match="64 prompts and there are 16"):
        harl(batch=64)
