"""What SFT and HARL share: loading, batch arithmetic, lazy examples, resuming and saving."""

import json
import math
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from anypage.browser.pool import worker_count
from anypage.core.errors import InputError, ModelError
from anypage.core.progress import log
from anypage.models import Conversation
from anypage.models.checkpoints import Checkpoint, best_device, load_checkpoint, to_chat_format
from anypage.models.settings import LOCAL_PREFIX
from anypage.models.stamp import Stamp, write_stamp
from anypage.training.cases import Key
from anypage.training.runs import Run, Summary
from anypage.training.settings import Tuning

WORK_FOLDER = "checkpoints"  # within the output folder, until the run has finished
# The first process may spend hours measuring examples while the others wait for it.
_PATIENCE_S = 24 * 3600


def load_trainee(model: str) -> Checkpoint:
    """A vision-language model, left on the CPU for the trainer to place."""
    checkpoint = load_checkpoint(model.removeprefix(LOCAL_PREFIX), place=False)
    if not (checkpoint.sees and checkpoint.processor.chat_template):
        raise InputError(f"{model} is not a vision-language chat model; choose one that is.")
    return checkpoint


def processes() -> Any:
    """Accelerate's view of the processes that share this run; there may be just one."""
    from datetime import timedelta

    from accelerate import PartialState

    state = PartialState(cpu=best_device()[0] == "cpu", timeout=timedelta(seconds=_PATIENCE_S))
    # Each process has a browser of its own, which would otherwise take every core of the node.
    if (neighbours := int(os.environ.get("LOCAL_WORLD_SIZE") or 1)) > 1:
        os.environ.setdefault("ANYPAGE_WORKERS", str(max(1, worker_count() // neighbours)))
    return state


def split_batch(sequences: int, devices: int, most: int) -> tuple[int, int]:
    """Sequences per device, `most` or fewer, and accumulation steps that make exactly one batch."""
    if sequences % devices:
        raise InputError(
            f"A step's {sequences} sequences cannot be shared among {devices} devices; "
            "change --batch."
        )
    share = sequences // devices
    micro = max(size for size in range(1, min(most, share) + 1) if share % size == 0)
    return micro, share // micro


def trainer_arguments(settings: Tuning, sequences: int) -> dict[str, Any]:
    """The arguments of either TRL trainer, for steps of `sequences` over all devices."""
    import torch

    device, number_type = best_device()
    gpu, devices = device == "cuda", processes().num_processes
    if devices == 1 and torch.cuda.device_count() > 1:
        raise InputError(
            "Several GPUs are visible; start with `accelerate launch -m anypage train ...` to use "
            "them all, or set CUDA_VISIBLE_DEVICES to one."
        )
    micro, accumulation = split_batch(sequences, devices, settings.micro_batch)
    return {
        "output_dir": str(Path(settings.output) / WORK_FOLDER),
        "per_device_train_batch_size": micro,
        "gradient_accumulation_steps": accumulation,
        "max_steps": settings.steps or -1,
        "seed": settings.seed,
        # TRL turns these three on everywhere; on a CPU they only cost time.
        "bf16": number_type == torch.bfloat16,
        "activation_checkpointing": gpu,
        "pad_to_multiple_of": "auto" if gpu else None,
        "fp16": number_type == torch.float16,
        "use_cpu": device == "cpu",
        "dataloader_pin_memory": gpu,
        "remove_unused_columns": False,
        "logging_steps": 1,
        "save_steps": settings.save_every,
        "save_total_limit": 2,
        "disable_tqdm": True,
        "report_to": "none",
    }


def prompt_columns(messages: Conversation) -> dict[str, Any]:
    """A conversation as TRL takes it: turns with a marker for each picture, and the pictures."""
    prompt = to_chat_format(messages)
    images = [part.pop("image") for turn in prompt for part in turn["content"] if "image" in part]
    return {"prompt": prompt, "images": images}


def lazy_table(keys: Sequence[Key], read: Callable[[Key], dict[str, Any]]) -> Any:
    """A `datasets.Dataset` whose rows are read when they are drawn, so that none is copied."""
    import datasets

    def transform(batch: dict[str, list[int]]) -> dict[str, list[Any]]:
        rows = [read(keys[number]) for number in batch["number"]]
        return {column: [row[column] for row in rows] for column in rows[0]}

    table = datasets.Dataset.from_dict({"number": range(len(keys))})
    table.set_transform(transform)
    return table


def complete(
    trainer: Any, output: Run, stamp: Stamp, counts: Summary, figures: Sequence[str]
) -> Summary:
    """Train from the last whole checkpoint, and leave a model that `hf:` can load.

    The summary holds `counts`, and how the logged `figures` began and ended.
    """
    from transformers import PrinterCallback

    from anypage.training.sharding import ShareUnusedWeights, save_whole

    trainer.add_callback(ShareUnusedWeights())
    trainer.remove_callback(PrinterCallback)
    # Counted before the model is sharded. ZeRO-3 shards on loading, and keeps the count aside.
    weights = (each for each in trainer.model.parameters() if each.requires_grad)
    trained = sum(getattr(each, "ds_numel", each.numel()) for each in weights)
    with _resumable_names(trainer.model):
        trainer.train(resume_from_checkpoint=_last_checkpoint(output.folder / WORK_FOLDER))
    save_whole(trainer, output.folder)
    summary = {"examples": len(trainer.train_dataset), **counts, "steps": trainer.state.global_step}
    for name in figures:
        summary |= _first_and_last(trainer, name)
    processes().wait_for_everyone()
    if trainer.is_world_process_zero():
        check_saved(output.folder, trained)
        write_stamp(output.folder, stamp)
        output.finish(summary)
        shutil.rmtree(output.folder / WORK_FOLDER)
    processes().wait_for_everyone()  # a later stage in these processes reads the folder
    return summary


def check_saved(folder: Path, expected: int) -> None:
    """Reopen a saved model or adapter, and raise unless it holds `expected` finite values."""
    from safetensors import SafetensorError, safe_open

    def failure(reason: str) -> ModelError:
        return ModelError(
            f"The model saved in {folder} {reason}. Its checkpoints are kept in {WORK_FOLDER}/; "
            "mend the cause, and the same command goes on from the last."
        )

    shapes = {}
    try:
        for path in folder.glob("*.safetensors"):
            with safe_open(path, "pt") as weights:
                for name in weights.keys():  # noqa: SIM118 - it is no dictionary
                    tensor = weights.get_tensor(name)
                    if not (tensor.numel() and tensor.isfinite().all()):
                        raise failure(f"has empty or infinite values in {name}")
                    shapes[name] = tensor.numel()
    except (SafetensorError, OSError) as error:
        raise failure(f"cannot be read ({error})") from error
    if not shapes:
        raise failure("has no weights")
    if sum(shapes.values()) < expected:
        raise failure(f"has {sum(shapes.values()):,} of its {expected:,} trained values")


@contextmanager
def _resumable_names(model: Any) -> Iterator[None]:
    """Save weights under their names in memory.

    Qwen2.5-VL is otherwise saved under its published names, which a resuming Trainer does not map
    back: it would warn, and go on from the untrained weights.
    """
    model.save_pretrained = partial(model.save_pretrained, save_original_format=False)
    try:
        yield
    finally:
        del model.save_pretrained


def _first_and_last(trainer: Any, name: str) -> dict[str, float]:
    """A logged figure's mean over the first tenth of the steps, and over the last."""
    values = [entry[name] for entry in trainer.state.log_history if entry.get(name) is not None]
    span = math.ceil(len(values) / 10)
    ends = {f"first_{name}": values[:span], f"last_{name}": values[-span:]}
    return {label: sum(end) / span for label, end in ends.items() if end}


def _last_checkpoint(folder: Path) -> str | None:
    """The latest whole one with steps still to go. From the final one, a Trainer takes one more."""
    steps = {}
    for path in folder.glob("checkpoint-*/trainer_state.json"):
        # The trainer writes its state last, so an interrupted checkpoint lacks all or part of it.
        with suppress(json.JSONDecodeError):
            state = json.loads(path.read_bytes())
            if state["global_step"] < state["max_steps"]:
                steps[state["global_step"]] = path.parent
    if not steps:
        return None
    log.info("Resuming from %s", steps[max(steps)])
    return str(steps[max(steps)])
