"""`train demo`: every stage of the paper on the element task, with a model of 1M parameters.

Each stage has its own subfolder and resumes there, so another try at HARL repeats nothing else.
"""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from anypage.core.progress import log
from anypage.dataset import Dataset
from anypage.evaluation.running import evaluate
from anypage.models import ModelSettings
from anypage.models.checkpoints import prepare_hub
from anypage.models.settings import LOCAL_PREFIX
from anypage.synthesis.running import synth
from anypage.training import harl, mining, sft
from anypage.training.cases import Split
from anypage.training.demo.findings import write_findings
from anypage.training.demo.notices import draw_notice
from anypage.training.rollouts import RewardKind
from anypage.training.runs import Run, Summary
from anypage.training.settings import Demo, Harl, Mine, Sft, Stage


class _Arm(NamedTuple):
    label: str
    folder: str
    reward: RewardKind
    gamma: float


_ARMS = (
    _Arm("HARL, paper's reward", "paper", "paper", 0.1),  # a screenshot is never short: γ is idle
    _Arm("HARL, our reward, γ = 0.1", "sound-0.1", "sound", 0.1),
    _Arm("HARL, our reward, γ = 0.3", "sound-0.3", "sound", 0.3),
)
_BATCH = 32
_SFT_RATE = 2e-3  # the model starts from nothing
_MAX_TOKENS = 48  # the longest notice takes 37
_GENERATION_BATCH = 128
_TOKENIZER_ROWS = 1000
_LEAST_STEPS_BETWEEN_SAVES = 20


def run(settings: Demo) -> Summary:
    """Compare SFT alone with SFT and HARL under each reward, on held-out prompts."""
    prepare_hub("train", "trl", "peft", "datasets", "matplotlib")
    Run(Stage(output=settings.output, seed=settings.seed)).begin()
    folder = Path(settings.output).resolve()
    data, tuned = folder / "data", folder / "sft"
    trial = folder / f"harl-{settings.harl_steps}-steps-at-{settings.harl_rate:g}"

    log.info("Synthesising notices")
    synth(settings.pages, data, seed=settings.seed, source=draw_notice, renders=False)
    if not tuned.exists():
        _write_base(data, folder / "base", settings.seed)
    log.info("SFT")
    sft.run(_sft_settings(settings, folder))
    log.info("Mining")
    mined = mining.run(_mining_settings(settings, folder))
    models = {"SFT": tuned}
    for arm in _ARMS:
        log.info(arm.label)
        models[arm.label] = trial / arm.folder
        harl.run(_harl_settings(settings, arm, folder, models[arm.label], mined["kept"]))
    log.info("Evaluating")
    raw = partial(ModelSettings, fit=False, max_tokens=_MAX_TOKENS, concurrency=_GENERATION_BATCH)
    systems = [(name, raw(f"{LOCAL_PREFIX}{path}")) for name, path in models.items()]
    evaluation = evaluate(
        "compose",
        data,
        trial / "eval",
        systems=systems,
        sample=settings.prompts,
        seed=settings.seed,
    )
    return write_findings(trial, evaluation, models)


def _write_base(data: Path, base: Path, seed: int) -> None:
    from anypage.training.demo.tiny_model import write_tiny_model

    split = Split(Dataset(data))
    keys = split.choose(["compose"], limit=_TOKENIZER_ROWS, seed=seed)
    pairs = ((split.case(key).messages[0].text, split.answer(key) or "") for key in keys)
    write_tiny_model(base, (text for pair in pairs for text in pair), seed)


def _sft_settings(settings: Demo, folder: Path) -> Sft:
    return Sft(
        output=str(folder / "sft"),
        data=str(folder / "data"),
        model=str(folder / "base"),
        task=("compose",),
        lora_rank=0,
        batch=_BATCH,
        micro_batch=_BATCH,
        rate=_SFT_RATE,
        steps=settings.sft_steps,
        save_every=_save_every(settings.sft_steps),
        seed=settings.seed,
    )


def _mining_settings(settings: Demo, folder: Path) -> Mine:
    rows = len(Dataset(folder / "data").rows("train"))
    return Mine(
        output=str(folder / "hard"),
        data=str(folder / "data"),
        model=str(folder / "sft"),
        task="compose",
        keep=max(1, rows // 10),  # the paper keeps 20,000 of 212,000
        concurrency=_GENERATION_BATCH,
        max_tokens=_MAX_TOKENS,
        seed=settings.seed,
    )


def _harl_settings(settings: Demo, arm: _Arm, folder: Path, output: Path, cases: int) -> Harl:
    return Harl(
        output=str(output),
        data=str(folder / "data"),
        model=str(folder / "sft"),
        hard=str(folder / "hard"),
        task="compose",
        reward=arm.reward,
        gamma=arm.gamma,
        batch=min(_BATCH, cases),
        micro_batch=_BATCH,
        rate=settings.harl_rate,
        steps=settings.harl_steps,
        save_every=_save_every(settings.harl_steps),
        max_tokens=_MAX_TOKENS,
        seed=settings.seed,
    )


def _save_every(steps: int) -> int:
    return max(_LEAST_STEPS_BETWEEN_SAVES, steps // 4)
