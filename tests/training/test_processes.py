import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from accelerate.commands.config.config_args import load_config_from_file
from safetensors.torch import load_file

from anypage.models.checkpoints import load_checkpoint

ROOT = Path(__file__).parents[2]


def run_both(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = {name: value for name, value in os.environ.items() if name != "ANYPAGE_WORKERS"} | {
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(port),
        "GLOO_SOCKET_IFNAME": socket.if_indextoname(1),  # the loopback
        "WORLD_SIZE": "2",
        "LOCAL_WORLD_SIZE": "2",
        "OMP_NUM_THREADS": "1",
    }
    command = [sys.executable, "-m", "tests.training.two_processes", *map(str, arguments)]
    both = [
        subprocess.Popen(command, cwd=ROOT, env=shared | {"RANK": rank, "LOCAL_RANK": rank})
        for rank in "01"
    ]
    try:
        assert [process.wait(400) for process in both] == [0, 0]
    finally:
        for process in both:
            process.kill()


@pytest.mark.parametrize("kind", ["ddp", "fsdp"])
def test_two_processes_train_save_and_resume(signs, tuned, tmp_path, kind):
    """Half of the prompts have a picture, so the processes often use different weights."""
    run_both(signs, tuned, tmp_path, kind)
    reports = [json.loads((tmp_path / f"{rank}.json").read_text()) for rank in "01"]
    for stage in ("resumed", "harl"):
        is_sharded = "pytorch_model_fsdp_0" in reports[0][stage]["checkpoint"]
        assert (reports[0][stage]["steps"], is_sharded) == (3, kind == "fsdp")
        assert not (tmp_path / stage / "checkpoints").exists()
    weights = (load_file(tmp_path / name / "model.safetensors") for name in ("straight", "resumed"))
    torch.testing.assert_close(*weights)
    before, after = (load_checkpoint(str(f)).model.state_dict() for f in (tuned, tmp_path / "harl"))
    assert 0 < max((before[name] - after[name]).abs().max() for name in before) < 1e-2
    assert reports[0]["workers"] == max(1, len(os.sched_getaffinity(0)) // 2)
    if kind == "ddp":
        assert max(report["mined"].get("measured", 0) for report in reports) == 16


@pytest.mark.parametrize(("name", "kind"), [("ddp", "MULTI_GPU"), ("fsdp", "FSDP")])
def test_accelerate_reads_our_configurations(name, kind):
    config = load_config_from_file(str(ROOT / f"examples/accelerate/{name}.yaml"))
    assert (config.distributed_type, config.num_processes) == (kind, 8)
