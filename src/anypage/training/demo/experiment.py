"""`train demo`: does HARL beat what costs less? A reduced replica of the paper's element task.

HARL's settings are chosen on the first seed's validation split. Every seed then trains from
nothing, and is tested once. Each stage resumes in a subfolder of its own.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from anypage.core.progress import log
from anypage.dataset import Dataset
from anypage.models.checkpoints import prepare_hub
from anypage.quality.reward import DEFAULT_CURVE, Curve
from anypage.synthesis.running import synth
from anypage.training import harl, mining, sft
from anypage.training.cases import Case, Split
from anypage.training.demo import trials
from anypage.training.demo.findings import HARL, Results, write_findings
from anypage.training.demo.notices import draw_notice
from anypage.training.demo.trials import GENERATION_BATCH, MAX_TOKENS, Trial, type_size
from anypage.training.rollouts import RewardKind
from anypage.training.runs import Run, Summary
from anypage.training.settings import Demo, Harl, Mine, Sft

_SFT_BATCH, _HARL_BATCH, _ROLLOUTS = 32, 16, 5
_SFT_RATE = 2e-3  # the model starts from nothing
_LONGER_RATE = 1e-3
_RATE_STEP = 3
_GAMMAS = (DEFAULT_CURVE.gamma, 0.0)
_MINED_ROWS = 2048
_HARD_SHARE = 0.25  # the paper keeps a tenth, which here would be seen over and over
_TOKENIZER_ROWS = 1000


class _Arm(NamedTuple):
    """One setting of HARL."""

    rate: float
    gamma: float
    reward: RewardKind

    def __str__(self) -> str:
        return f"{self.reward}-rate-{self.rate:.2g}-gamma-{self.gamma:g}"


def run(settings: Demo) -> Summary:
    """Compare HARL with four controls, each as it comes and at HARL's type size."""
    prepare_hub("train", "trl", "peft", "datasets", "matplotlib")
    output = Run(settings)
    if output.summary:
        return output.summary
    output.begin()
    log.info("Synthesising notices")
    data = output.folder / "data"
    synth(settings.pages, data, seed=settings.seed, source=draw_notice, renders=False)
    seeds = [_Seed(settings, output, settings.seed + n) for n in range(settings.seeds)]
    rates = (settings.harl_rate, _RATE_STEP * settings.harl_rate)
    arms = (_Arm(rate, gamma, settings.reward) for rate, gamma in product(rates, _GAMMAS))
    margins = {arm: seeds[0].margin(arm) for arm in arms}
    chosen = max(margins, key=lambda arm: margins[arm])
    results = Results(
        trials=[dict(seed.tested(chosen)) for seed in seeds],
        cases=seeds[0].cases["test"],
        margins={str(arm): margin for arm, margin in margins.items()},
        chosen=str(chosen),
        models={f"seed {seed.number}": seed.harl(chosen) for seed in seeds},
    )
    return output.finish(write_findings(output.folder, results))


class _Seed:
    """One seed's models, each trained when it is first wanted, and their stored trials."""

    def __init__(self, settings: Demo, output: Run, number: int) -> None:
        self.number, self._settings, self._output = number, settings, output
        self._data, self._folder = output.folder / "data", output.folder / f"seed-{number}"
        self.cases = {name: self._cases(name) for name in ("val", "test")}

    def margin(self, arm: _Arm) -> float:
        """On validation: its share of good pages, less SFT's at the same type size."""
        own = self._sampled(self.harl(arm), "val")
        plain = self._sampled(self._sft(), "val")
        control = self._matched(f"val-sft-as-{arm}", plain, "val", type_size(own))
        return fmean(a.is_good - b.is_good for a, b in zip(own, control, strict=True))

    def tested(self, arm: _Arm) -> Iterator[tuple[str, list[Trial]]]:
        """Each system's trials on the test split."""
        tuned, cases = self._sft(), self.cases["test"]
        own = self._sampled(self.harl(arm), "test")
        best = partial(trials.best_of, tuned, cases, self.number, _ROLLOUTS, Curve(arm.gamma))
        controls = {
            "SFT": self._sampled(tuned, "test"),
            "SFT, greedy": self._sampled(tuned, "test", greedy=True),
            f"SFT, best of {_ROLLOUTS}": self._stored("test-best", best),
            "SFT, half as long again": self._sampled(self._longer(), "test"),
        }
        yield from controls.items()
        yield HARL, own
        for number, (name, found) in enumerate(controls.items()):
            matched = self._matched(f"test-control-{number}", found, "test", type_size(own))
            yield f"{name}, scaled", matched

    def harl(self, arm: _Arm) -> Path:
        hard, folder = self._folder / "hard", self._folder / f"harl-{arm}"
        data, model = str(self._data), str(self._sft())
        shared: dict[str, Any] = {"data": data, "model": model, "seed": self.number}
        rows = min(_MINED_ROWS, len(Dataset(self._data).rows("train")))
        mined = mining.run(
            Mine(
                **shared,
                output=str(hard),
                task="compose",
                limit=rows,
                keep=round(_HARD_SHARE * rows),
                concurrency=GENERATION_BATCH,
                max_tokens=MAX_TOKENS,
            )
        )
        batch = min(_HARL_BATCH, mined["kept"])
        harl.run(
            Harl(
                **shared,
                **arm._asdict(),
                output=str(folder),
                hard=str(hard),
                task="compose",
                rollouts=_ROLLOUTS,
                batch=batch,
                micro_batch=batch * _ROLLOUTS,
                steps=self._settings.harl_steps,
                samples=0,
                max_tokens=MAX_TOKENS,
            )
        )
        return folder

    def _sft(self) -> Path:
        base, tuned = self._folder / "base", self._folder / "sft"
        if not tuned.exists():
            _write_base(self._data, base, self.number)
        return self._tune(base, tuned, _SFT_RATE, self._settings.sft_steps, self.number)

    def _longer(self) -> Path:
        """Half as many steps again, on batches in another order."""
        other = self.number + self._settings.seeds
        steps = math.ceil(self._settings.sft_steps / 2)
        return self._tune(self._sft(), self._folder / "longer", _LONGER_RATE, steps, other)

    def _tune(self, start: Path, folder: Path, rate: float, steps: int, seed: int) -> Path:
        sft.run(
            Sft(
                output=str(folder),
                data=str(self._data),
                model=str(start),
                task=("compose",),
                lora_rank=0,
                batch=_SFT_BATCH,
                micro_batch=_SFT_BATCH,
                rate=rate,
                steps=steps,
                save_every=300,
                samples=0,
                seed=seed,
            )
        )
        return folder

    def _cases(self, name: str) -> list[Case]:
        split = Split(Dataset(self._data), name)
        return list(map(split.case, split.choose(["compose"], limit=self._settings.prompts)))

    def _sampled(self, model: Path, split: str, *, greedy: bool = False) -> list[Trial]:
        ask = partial(trials.sampled, model, self.cases[split], self.number, greedy=greedy)
        return self._stored(f"{split}-{model.name}{'-greedy' if greedy else ''}", ask)

    def _matched(self, name: str, found: list[Trial], split: str, size: float) -> list[Trial]:
        """The trials with their type scaled uniformly, so that its mean is `size`."""
        factor = size / type_size(found)
        return self._stored(name, partial(trials.scaled, found, self.cases[split], factor))

    def _stored(self, name: str, compute: Callable[[], list[Trial]]) -> list[Trial]:
        path = f"{self._folder.name}/trials/{name}.json"
        return self._output.remembered(path, list[Trial], compute)


def _write_base(data: Path, base: Path, seed: int) -> None:
    from anypage.training.demo.tiny_model import write_tiny_model

    split = Split(Dataset(data))
    keys = split.choose(["compose"], limit=_TOKENIZER_ROWS, seed=seed)
    pairs = ((split.case(key).messages[0].text, split.answer(key) or "") for key in keys)
    write_tiny_model(base, (text for pair in pairs for text in pair), seed)
