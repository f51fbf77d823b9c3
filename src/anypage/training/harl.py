"""Height-aware reinforcement learning (section 3.3 of the paper)."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from anypage.core.errors import InputError
from anypage.dataset import Dataset
from anypage.models.checkpoints import Checkpoint, prepare_hub
from anypage.models.stamp import Stamp
from anypage.quality.reward import DEFAULT_CURVE, Curve
from anypage.training import tuning
from anypage.training.cases import Key, Split
from anypage.training.rollouts import RewardKind, Target, measure_replies
from anypage.training.runs import Run, Summary
from anypage.training.settings import Harl

_CURVES = ("reward", "rendered", "height", "sound", "placed", "kl")


def run(settings: Harl) -> Summary:
    """Train, and leave a whole model in the output folder."""
    prepare_hub("train", "trl", "peft", "datasets", "matplotlib")
    if settings.vllm and not find_spec("vllm"):
        raise InputError(
            "--vllm needs vLLM; run `pip install 'trl[vllm]'` on a machine with a GPU."
        )
    dataset = Dataset(settings.data)
    split = Split(dataset)
    tasks = (settings.task,)
    shared = tuning.trainer_arguments(settings, settings.batch * settings.rollouts)
    with tuning.processes().main_process_first():
        output = Run(settings)
        if summary := output.summary:
            return summary
        keys = split.choose(tasks, limit=settings.limit, seed=settings.seed, hard=settings.hard)
        if len(keys) < settings.batch:
            raise InputError(
                f"A step takes {settings.batch} prompts and there are {len(keys)}; lower --batch."
            )
        checkpoint = tuning.load_trainee(settings.model)
        output.begin()
        _keep_reference(checkpoint, output.folder / tuning.WORK_FOLDER / "reference")
    trainer = _trainer(checkpoint, split, keys, settings, shared)

    from anypage.training.grpo import StopWithoutPages
    from anypage.training.monitor import Monitor

    trainer.add_callback(Monitor(settings, checkpoint, dataset, tasks, _CURVES))
    trainer.add_callback(StopWithoutPages(settings))
    stamp = checkpoint.stamp or Stamp()
    stamp = replace(stamp, prompt_form="bare", tasks=tuple(dict.fromkeys((*stamp.tasks, *tasks))))
    return tuning.complete(trainer, output, stamp, {}, ("reward", "rendered", "height"))


def reward_function(
    kind: RewardKind = "sound", curve: Curve = DEFAULT_CURVE
) -> Callable[..., list[float]]:
    """A reward for TRL's GRPOTrainer, whose dataset has a `target` column of Targets."""

    def page_reward(
        completions: Sequence[Sequence[dict[str, str]]],
        target: Sequence[Target],
        log_metric: Callable[[str, float], None],
        **_: object,
    ) -> list[float]:
        rollouts = measure_replies([turns[-1]["content"] for turns in completions], target)
        figures = [rollout.statistics() for rollout in rollouts]
        for name in figures[0]:
            log_metric(name, sum(figure[name] for figure in figures) / len(figures))
        return [rollout.reward(kind, curve) for rollout in rollouts]

    return page_reward


def sampling_arguments(vllm: str, picture_token: int) -> dict[str, Any]:
    """How TRL samples: in the trained model itself, or with vLLM."""
    if vllm == "colocate":
        return {"use_vllm": True, "vllm_mode": "colocate", "vllm_enable_sleep_mode": True}
    if vllm:
        return {"use_vllm": True, "vllm_mode": "server", "vllm_server_base_url": vllm}
    # A stray picture token would have no picture to stand for. TRL bars it only in vLLM.
    return {"generation_kwargs": {"suppress_tokens": [picture_token]}}


def _keep_reference(checkpoint: Checkpoint, folder: Path) -> None:
    """Save the merged model as the one that the KL penalty refers to.

    TRL reloads its reference by name, and an adapter's name is that of the untuned base model.
    """
    if tuning.processes().is_main_process:
        checkpoint.model.save_pretrained(folder)
        checkpoint.processor.save_pretrained(folder)  # vLLM starts from this folder too
    checkpoint.model.config.name_or_path = str(folder)


def _trainer(
    checkpoint: Checkpoint,
    split: Split,
    keys: Sequence[Key],
    settings: Harl,
    shared: dict[str, Any],
) -> Any:
    from trl import GRPOConfig

    from anypage.training.grpo import BoundedTrainer

    def read(key: Key) -> dict[str, Any]:
        case = split.case(key)
        return tuning.prompt_columns(case.messages) | {"target": case.target}

    config = GRPOConfig(
        **shared,
        learning_rate=settings.rate,
        num_train_epochs=settings.epochs,
        lr_scheduler_type="constant",
        num_generations=settings.rollouts,
        max_completion_length=settings.max_tokens,
        **sampling_arguments(settings.vllm, checkpoint.model.config.image_token_id),
        # Only processes with pictures would gather them, and those would wait for ever.
        log_multimodal=False,
        beta=settings.kl,
        epsilon=settings.clip,
        # The original GRPO objective; TRL defaults to later variants.
        loss_type="grpo",
        use_bias_correction_kl=False,
    )
    return BoundedTrainer(
        checkpoint.model.float(),  # in bf16 weights, steps of 1e-6 would round to nothing
        reward_function(settings.reward, Curve(settings.gamma, settings.alpha)),
        config,
        train_dataset=tuning.lazy_table(keys, read),
        processing_class=checkpoint.processor,
    )
