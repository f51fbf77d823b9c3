"""Height-aware reinforcement learning (section 3.3 of the paper)."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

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

_CURVES = ("reward", "height", "sound", "placed", "kl", "loss")


def run(settings: Harl) -> Summary:
    """Train, and leave a whole model in the output folder."""
    prepare_hub("train", "trl", "peft", "datasets", "matplotlib")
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

    from anypage.training.monitor import Monitor

    trainer.add_callback(Monitor(settings, checkpoint, dataset, tasks, _CURVES))
    known = checkpoint.stamp.tasks if checkpoint.stamp else ()
    stamp = Stamp("bare", tuple(dict.fromkeys((*known, *tasks))))
    return tuning.complete(trainer, output, stamp, {}, ("reward", "height"))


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


def _keep_reference(checkpoint: Checkpoint, folder: Path) -> None:
    """Save the merged model as the one that the KL penalty refers to.

    TRL reloads its reference by name, and an adapter's name is that of the untuned base model.
    """
    if tuning.processes().is_main_process:
        checkpoint.model.save_pretrained(folder)
    checkpoint.model.config.name_or_path = str(folder)


def _trainer(
    checkpoint: Checkpoint,
    split: Split,
    keys: Sequence[Key],
    settings: Harl,
    shared: dict[str, Any],
) -> Any:
    from trl import GRPOConfig, GRPOTrainer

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
        # A stray picture token in a rollout would have no picture to stand for.
        generation_kwargs={"suppress_tokens": [checkpoint.model.config.image_token_id]},
        beta=settings.kl,
        epsilon=settings.clip,
        # The original GRPO objective; TRL defaults to later variants.
        loss_type="grpo",
        use_bias_correction_kl=False,
    )
    return GRPOTrainer(
        checkpoint.model.float(),  # in bf16 weights, steps of 1e-6 would round to nothing
        reward_function(settings.reward, Curve(settings.gamma, settings.alpha)),
        config,
        train_dataset=tuning.lazy_table(keys, read),
        processing_class=checkpoint.processor,
    )
