"""`train ablation`: the paper's table 4, from training to the printed table.

The flat form of a page is longer than its HTML. So that no limit on tokens favours either, every
arm learns from rows that fit in both forms, and may write as much as its own longest example needs.
"""

from pathlib import Path

from anypage.core.progress import log
from anypage.dataset import Representation
from anypage.evaluation.running import evaluate
from anypage.evaluation.tables import markdown_table
from anypage.models import ModelSettings
from anypage.models.checkpoints import prepare_hub
from anypage.models.settings import LOCAL_PREFIX
from anypage.models.stamp import read_stamp
from anypage.training import harl, mining, sft, tuning
from anypage.training.runs import Run, Summary
from anypage.training.settings import Ablation, Harl, Mine, Sft

_WHOLE = "HTML/CSS, all rows"


def run(settings: Ablation) -> Summary:
    """Each stage resumes in its own subfolder. Every process trains; the first evaluates."""
    prepare_hub("train", "trl", "peft", "datasets", "matplotlib")
    processes = tuning.processes()
    with processes.main_process_first():
        output = Run(settings)
        output.begin()
    models = {}
    for rows in settings.subset:
        models[f"HTML/CSS, {rows:,} rows"] = _tuned(settings, f"html-{rows}", "html", rows)
    models["Flat, all rows"] = _tuned(settings, "flat", "flat", settings.limit)
    models[_WHOLE] = _tuned(settings, "html", "html", settings.limit)
    models[f"{_WHOLE}, HARL"] = _reinforced(settings, models[_WHOLE])
    if not processes.is_main_process:
        return {}
    evaluation = evaluate(
        "compose",
        settings.data,
        output.folder / "eval",
        systems=[(name, _system(folder)) for name, folder in models.items()],
        judge=settings.judge or None,
        sample=settings.sample,
        seed=settings.seed,
    )
    report = str(output.folder / "eval" / "report.html")
    return output.finish({"report": report, "table": markdown_table(evaluation)})


def _tuned(settings: Ablation, name: str, form: Representation, rows: int) -> Path:
    log.info("SFT: %s", name)
    folder = Path(settings.output) / name
    shared = ("data", "seed", "model", "steps", "batch", "micro_batch", "lora_rank", "rate")
    sft.run(
        Sft(
            **{name: getattr(settings, name) for name in shared},
            output=str(folder),
            task=("compose",),
            representation=form,
            paired_with=("html", "flat"),
            limit=rows,
            max_length=settings.max_length,
        )
    )
    return folder


def _reinforced(settings: Ablation, tuned: Path) -> Path:
    log.info("Mining and HARL")
    hard, folder = Path(settings.output) / "hard", Path(settings.output) / "harl"
    data, model, seed, most = settings.data, str(tuned), settings.seed, _most_tokens(tuned)
    mine = Mine(
        output=str(hard),
        data=data,
        model=model,
        seed=seed,
        task="compose",
        limit=settings.limit,
        max_tokens=most,
    )
    mining.run(mine)
    tuning.processes().wait_for_everyone()  # the last share to end ranks them all
    harl.run(
        Harl(
            output=str(folder),
            data=data,
            model=model,
            seed=seed,
            task="compose",
            hard=str(hard),
            reward="paper",
            steps=settings.steps,
            batch=settings.batch // 2,
            micro_batch=settings.micro_batch,
            max_tokens=most,
        )
    )
    return folder


def _system(folder: Path) -> ModelSettings:
    return ModelSettings(f"{LOCAL_PREFIX}{folder}", fit=False, max_tokens=_most_tokens(folder))


def _most_tokens(folder: Path) -> int:
    stamp = read_stamp(folder)
    assert stamp is not None
    return stamp.max_tokens
