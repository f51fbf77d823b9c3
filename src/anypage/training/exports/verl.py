"""HARL with veRL, version 0.9 or later. Earlier ones pin a NumPy that the reward cannot run on."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from anypage.core.files import write_atomically
from anypage.core.progress import track
from anypage.dataset import Dataset
from anypage.dataset.folder import Folder
from anypage.models.settings import LOCAL_PREFIX
from anypage.training.cases import Key, Split, picture_budget
from anypage.training.exports.parts import packaged, quoted, store_pictures, write_template
from anypage.training.exports.verl_reward import GroundTruth
from anypage.training.runs import Run, Summary
from anypage.training.settings import GPUS, Export, Harl
from anypage.training.tuning import load_trainee

_PAPER = Harl(output="", data="", model="", task="compose")
_MAX_PROMPT_TOKENS = 16384
_VALIDATION_ROWS = 256
_ROWS_PER_GROUP = 32


def write(settings: Export, output: Run) -> Summary:
    """Write train.parquet, val.parquet, the reward's entry point and harl.sh."""
    dataset, folder = Dataset(settings.data), output.folder
    train, val = Split(dataset), Split(dataset, "val")
    keys = train.choose(settings.task, limit=settings.limit, seed=settings.seed, hard=settings.hard)
    held_out = val.choose(settings.task, limit=_VALIDATION_ROWS, seed=settings.seed)
    pixels = settings.max_pixels or picture_budget(settings.model)
    output.begin()
    model = _merged(settings.model.removeprefix(LOCAL_PREFIX), folder)
    _write_table(folder, "train", train, keys, pixels)
    _write_table(folder, "val", val, held_out, pixels)
    write_atomically(folder / "reward.py", packaged("verl_reward.py").encode())
    chosen = {name: getattr(settings, name) for name in ("reward", "gamma", "alpha", "seed")}
    write_template(
        folder,
        "harl.sh",
        **msgspec.structs.asdict(_PAPER) | chosen | {"model": model},
        gpus=GPUS,
        prompt_tokens=_MAX_PROMPT_TOKENS,
        total_tokens=_MAX_PROMPT_TOKENS + _PAPER.max_tokens,
    )
    return {"examples": len(keys), "validation": len(held_out), "next": f"bash {folder}/harl.sh"}


def _merged(model: str, folder: Path) -> str:
    """The model's path as a shell word. veRL needs whole weights, so an adapter is merged."""
    source = Path(model).expanduser()
    if not (source / "adapter_config.json").is_file():
        return shlex.quote(quoted(str(source.resolve()) if source.is_dir() else model))
    checkpoint = load_trainee(model)
    checkpoint.model.save_pretrained(folder / "merged")
    checkpoint.processor.save_pretrained(folder / "merged")
    return "\"'$PWD/merged'\""


def _write_table(folder: Path, name: str, split: Split, keys: Sequence[Key], pixels: int) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    text = pa.string()
    schema = pa.schema(
        {
            "data_source": text,
            "prompt": pa.list_(pa.struct({"role": text, "content": text})),
            "images": pa.list_(pa.struct({"bytes": pa.binary(), "max_pixels": pa.int64()})),
            "reward_model": pa.struct({"style": text, "ground_truth": text}),
            "extra_info": pa.struct({"split": text, "index": pa.int64(), "idx": text}),
        }
    )
    numbered = list(enumerate(keys))
    with (
        Folder(folder).writing(f"{name}.parquet") as file,
        parquet.ParquetWriter(file, schema) as writer,
    ):
        for start in track(range(0, len(keys), _ROWS_PER_GROUP), f"Exporting {name}"):
            group = numbered[start : start + _ROWS_PER_GROUP]
            records = [_record(folder, name, split, index, key, pixels) for index, key in group]
            writer.write_table(pa.Table.from_pylist(records, schema))


def _record(
    folder: Path, name: str, split: Split, index: int, key: Key, pixels: int
) -> dict[str, Any]:
    case = split.case(key)
    target = case.target
    paths = store_pictures(folder, target.pictures)
    truth = GroundTruth(target.canvas, target.texts, paths, target.intention, target.reference)
    pictures = [picture for turn in case.messages for picture in turn.images]
    return {
        "data_source": f"anypage/{key.task}",
        "prompt": [{"role": turn.role, "content": turn.text} for turn in case.messages],
        "images": [{"bytes": picture.data, "max_pixels": pixels} for picture in pictures],
        "reward_model": {"style": "rule", "ground_truth": msgspec.json.encode(truth).decode()},
        "extra_info": {"split": name, "index": index, "idx": case.idx},
    }
