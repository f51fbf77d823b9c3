import json
from functools import partial

import pytest
import torch
import trl
from safetensors.torch import load_file, save_file

import anypage
from anypage.core.errors import InputError, ModelError
from anypage.dataset import Dataset
from anypage.models import ModelSettings, open_model
from anypage.models.checkpoints import load_checkpoint
from anypage.training.cases import Split
from anypage.training.curves import read_curves
from anypage.training.tuning import split_batch

TASKS = ["make", "derender", "compose"]


@pytest.fixture
def sft(signs, untrained, tmp_path):
    options = {"task": "compose", "batch": 4, "micro_batch": 4, "steps": 1, "samples": 0}
    return partial(anypage.train, "sft", data=signs, model=untrained, output=tmp_path, **options)


@pytest.fixture
def batches(monkeypatch):
    """Every batch that the real trainer computes a loss on."""
    seen, compute = [], trl.SFTTrainer.compute_loss

    def watch(self, model, inputs, **options):
        seen.append(dict(inputs))
        return compute(self, model, inputs, **options)

    monkeypatch.setattr(trl.SFTTrainer, "compute_loss", watch)
    return seen


def learned_texts(batches, model):
    decode = load_checkpoint(str(model)).tokenizer.decode
    return [decode(row[row != -100]) for batch in batches for row in batch["labels"]]


def test_an_adapter_learns_a_mix_of_tasks_and_reloads(sft, untrained, tmp_path):
    summary = sft(task=TASKS, steps=10, rate=5e-3, samples=1)
    assert summary["examples"] == 48
    assert summary["last_loss"] < summary["first_loss"]
    assert [entry["step"] for entry in read_curves(tmp_path / "curves.csv")] == [*range(1, 11)]
    assert (tmp_path / "curves.png").exists()
    assert len(list(tmp_path.glob("samples/000010-*.txt"))) == 3
    assert json.loads((tmp_path / "adapter_config.json").read_text())["r"] == 32
    before, after = (load_checkpoint(str(f)).model.state_dict() for f in (untrained, tmp_path))
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert changed
    assert all("language_model" in name for name in changed)
    chat = open_model(ModelSettings(f"hf:{tmp_path}"))
    assert (chat.form, chat.tasks) == ("bare", tuple(TASKS))


@pytest.mark.parametrize("representation", ["html", "flat"])
def test_the_loss_is_on_whole_answers_and_nothing_else(
    sft, batches, signs, untrained, representation
):
    sft(steps=4, representation=representation)
    split = Split(Dataset(signs))
    answers = [f"{split.answer(k, representation)}<|im_end|>" for k in split.choose(["compose"])]
    assert sorted(learned_texts(batches, untrained)) == sorted(answers)


def test_over_long_examples_are_counted_to_the_token_and_never_cut(sft, batches, tmp_path):
    sft(task="derender", steps=4, output=tmp_path / "all")
    lengths = sorted(int(n) for batch in batches for n in batch["attention_mask"].sum(1))
    for limit in (lengths[-1], lengths[-1] - 1):
        summary = sft(task="derender", max_length=limit, output=tmp_path / str(limit))
        assert summary["too_long"] == sum(length > limit for length in lengths)
        assert summary["examples"] + summary["too_long"] == 16


@pytest.mark.parametrize("rank", [0, 4])
def test_a_stopped_run_resumes_to_the_same_weights(sft, batches, tmp_path, monkeypatch, rank):
    run = partial(sft, steps=5, save_every=2, lora_rank=rank, rate=1e-3)
    run(output=tmp_path / "straight")
    compute = trl.SFTTrainer.compute_loss

    def stop_at_the_fifth_step(self, *args, **options):
        if self.state.global_step == 4:
            raise KeyboardInterrupt
        return compute(self, *args, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trl.SFTTrainer, "compute_loss", stop_at_the_fifth_step)
        run(output=tmp_path / "stopped")
    (tmp_path / "stopped/checkpoints/checkpoint-4/trainer_state.json").write_text('{\n  "epo')
    batches.clear()
    summary = run(output=tmp_path / "stopped")
    assert run(output=tmp_path / "stopped") == summary
    assert len(batches) == 3
    weights = (
        load_file(*tmp_path.glob(f"{name}/*.safetensors")) for name in ("straight", "stopped")
    )
    torch.testing.assert_close(*weights)
    with pytest.raises(InputError, match=r"rate was 0\.001 and is now 0\.002"):
        run(output=tmp_path / "stopped", rate=2e-3)


@pytest.mark.parametrize("damage", ["nothing", "cut short", "one weight"])
def test_checkpoints_outlive_a_save_that_failed(sft, tmp_path, monkeypatch, damage):
    save = trl.SFTTrainer.save_model

    def save_badly(self, folder=None, **options):
        save(self, folder, **options)
        for path in tmp_path.glob("*.safetensors"):
            data, weights = path.read_bytes(), {k: v.clone() for k, v in load_file(path).items()}
            path.unlink()
            if damage == "cut short":
                path.write_bytes(data[:-9])
            elif damage == "one weight":
                save_file(dict([weights.popitem()]), path)

    with monkeypatch.context() as patch, pytest.raises(ModelError, match="checkpoints are kept"):
        patch.setattr(trl.SFTTrainer, "save_model", save_badly)
        sft()
    assert any(tmp_path.glob("checkpoints/*/*.safetensors"))
    assert sft()["steps"] == 1
    assert not (tmp_path / "checkpoints").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_length": 5}, "16 are over 5 tokens"),
        ({"batch": 0}, "--batch"),
        ({"task": "paint"}, "--task"),
        ({"colour": "red"}, "colour"),
        ({"model": "./nowhere"}, "not a folder"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(sft, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        sft(**options)
    assert not any(tmp_path.iterdir())


def test_a_folder_of_other_files_is_left_alone(sft, tmp_path):
    (tmp_path / "model.safetensors").write_text("precious")
    with pytest.raises(InputError, match="holds other files"):
        sft()


def test_a_smaller_subset_lies_within_a_larger_one(signs):
    few, more = (set(Split(Dataset(signs)).choose(["make"], limit=n)) for n in (4, 9))
    assert (len(few), len(more)) == (4, 9)
    assert few < more


def test_a_batch_keeps_its_size_on_any_number_of_devices():
    assert split_batch(128, devices=8, most=1) == (1, 16)
    assert split_batch(320, devices=8, most=6) == (5, 8)
    with pytest.raises(InputError):
        split_batch(128, devices=3, most=1)
