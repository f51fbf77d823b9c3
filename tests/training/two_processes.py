"""One of two processes that train together on the CPU: python -m ... DATA MODEL OUTPUT KIND"""

import gc
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

import accelerate.state
import trl
import yaml

import anypage
from anypage.browser.pool import worker_count
from anypage.training import mining, tuning

CONFIG = Path(__file__).parents[2] / "examples/accelerate/fsdp.yaml"


def shard_on_the_cpu():
    """Set what `accelerate launch` sets for our configuration, and let it apply without a GPU."""
    config = yaml.safe_load(CONFIG.read_text())["fsdp_config"]
    config["fsdp_transformer_cls_to_wrap"] = config.pop("fsdp_transformer_layer_cls_to_wrap")
    os.environ.update({name.upper(): str(value) for name, value in config.items()})
    os.environ["ACCELERATE_USE_FSDP"] = "true"
    tuning.processes()
    kinds = accelerate.state.DistributedType
    members = dict(kinds.__members__) | {"MULTI_GPU": kinds.MULTI_CPU}
    accelerate.state.DistributedType = type("Kinds", (), members)


def stopped_and_resumed(stage, trainer, output, **options):
    step = trainer.training_step

    def stop_at_the_third(self, *args, **more):
        if self.state.global_step == 2:
            raise KeyboardInterrupt
        return step(self, *args, **more)

    trainer.training_step = stop_at_the_third
    with suppress(KeyboardInterrupt):
        anypage.train(stage, output=output, **options)
    trainer.training_step = step
    files = sorted(path.name for path in Path(output).glob("checkpoints/checkpoint-2/*"))
    return {"checkpoint": files, **anypage.train(stage, output=output, **options)}


def main(data, model, output, kind):
    gc.disable()  # it would only slow the imports of so short a process
    os.chdir(output)
    if kind == "fsdp":
        shard_on_the_cpu()
    shared = {"data": data, "task": "compose", "model": model}
    tuned = shared | {"steps": 3, "save_every": 2, "samples": int(kind == "fsdp"), "batch": 2}
    sft = tuned | {"lora_rank": 0, "rate": 1e-3}
    report = {"straight": anypage.train("sft", output="straight", **sft)}
    report["resumed"] = stopped_and_resumed("sft", trl.SFTTrainer, "resumed", **sft)
    if kind == "ddp":
        mining._CHUNK = 4
        report["mined"] = anypage.train("mine", output="hard", max_tokens=40, keep=4, **shared)
    harl = tuned | {"rollouts": 2, "micro_batch": 2, "max_tokens": 40, "rate": 1e-4}
    report["harl"] = stopped_and_resumed("harl", trl.GRPOTrainer, "harl", **harl)
    report["workers"] = worker_count()
    Path(f"{os.environ['RANK']}.json").write_text(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
