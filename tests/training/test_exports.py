import json
import os
import runpy
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from pyarrow import parquet

import anypage
from anypage.cli.main import main
from anypage.core.errors import InputError
from anypage.dataset import Dataset
from anypage.training.cases import Split

TASKS = ["make", "derender", "compose"]
CONFIGS = ("sft.yaml", "merge.yaml")


def test_llamafactory_gets_every_task_and_the_papers_settings(signs, tmp_path, capsys):
    tasks = [f"--task={task}" for task in TASKS]
    command = ["train", "export", str(signs), "--to", "llamafactory", "-o", str(tmp_path), "--json"]
    assert main([*command, *tasks]) == 0
    assert json.loads(capsys.readouterr().out)["examples"] == 48
    config = yaml.safe_load((tmp_path / "sft.yaml").read_text())
    assert config["model_name_or_path"] == "Qwen/Qwen2.5-VL-7B-Instruct"
    assert (config["lora_rank"], config["learning_rate"]) == (32, 1e-4)
    assert 8 * config["per_device_train_batch_size"] * config["gradient_accumulation_steps"] == 128
    name = json.loads((tmp_path / "dataset_info.json").read_text())[config["dataset"]]["file_name"]
    records = [json.loads(line) for line in (tmp_path / name).read_text().splitlines()]
    assert {len(record["images"]) for record in records} == {0, 1}
    for record in records:
        text = "".join(turn["content"] for turn in record["messages"])
        assert text.count("<image>") == len(record["images"])
        assert len(text.encode()) < config["cutoff_len"]
        assert all((tmp_path / path).is_file() for path in record["images"])


def test_llamafactorys_template_and_picture_budget_follow_the_model(signs, tuned, tmp_path):
    def exported(name, **options):
        shared = {"data": signs, "to": "llamafactory", "task": "make", "limit": 1}
        anypage.train("export", output=tmp_path / name, **shared, **options)
        sft, merge = (yaml.safe_load((tmp_path / name / f).read_text()) for f in CONFIGS)
        assert sft["template"] == merge["template"]
        return sft["template"], sft["image_max_pixels"]

    assert exported("ours", model=tuned) == ("qwen2_vl", 80 * 80)
    assert exported("named", model="OpenGVLab/InternVL3-8B-hf") == ("intern_vl", 768 * 768)
    with pytest.raises(InputError, match="--template"):
        exported("unknown", model="someone/new-model")
    assert exported("unknown", model="someone/new-model", template="new")[0] == "new"


@pytest.fixture
def verl(signs, tmp_path):
    """An export that has since moved, for a model with an awkward name."""
    options = {"to": "verl", "task": "compose", "model": "my $model; v=1", "alpha": 2.0}
    anypage.train("export", data=signs, output=tmp_path / "first", **options)
    return (tmp_path / "first").rename(tmp_path / "moved here")


def test_verls_script_passes_the_papers_settings(verl, tmp_path):
    (tmp_path / "python3").write_text('#!/bin/sh\nprintf "%s\\n" "$@"')
    (tmp_path / "python3").chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    printed = subprocess.check_output(["bash", verl / "harl.sh"], env=env, text=True)
    given = dict(line.split("=", 1) for line in printed.splitlines()[2:])
    assert given["actor_rollout_ref.model.path"] == '"my $model; v=1"'
    assert given["data.train_files"] == f"'{verl}/train.parquet'"
    assert given["+reward.custom_reward_function.reward_kwargs.alpha"] == "2.0"
    names = ["rollout.n", "actor.optim.lr", "actor.kl_loss_coef", "actor.clip_ratio"]
    assert [float(given[f"actor_rollout_ref.{name}"]) for name in names] == [5, 1e-6, 0.01, 0.2]
    assert given["data.train_batch_size"] == "64"


def test_verls_reward_scores_rows_from_many_threads(verl, signs):
    compute_score = runpy.run_path(str(verl / "reward.py"))["compute_score"]
    rows = parquet.read_table(verl / "train.parquet").to_pylist()
    assert all(row["prompt"][0]["content"].count("<image>") == len(row["images"]) for row in rows)
    split = Split(Dataset(signs))

    def score(row, answer):
        truth = row["reward_model"]["ground_truth"]
        options = {"kind": "sound", "gamma": 0.99, "alpha": 1.0, "extra_info": row["extra_info"]}
        return compute_score(solution_str=answer, ground_truth=truth, **options)

    with ThreadPoolExecutor(4) as pool:
        scores = list(pool.map(score, rows, map(split.answer, split.choose(["compose"]))))
    assert {(found["score"], found["placed"]) for found in scores} == {(1, 1)}
    assert score(rows[0], "no page") == dict.fromkeys(scores[0], 0) | {"height": 1}


def test_verl_needs_the_sft_model(signs, tmp_path):
    with pytest.raises(InputError, match="--model"):
        anypage.train("export", data=signs, output=tmp_path, to="verl", task="make")
