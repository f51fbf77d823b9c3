"""SFT with LLaMA-Factory."""

import msgspec

from anypage.core.files import write_atomically
from anypage.core.progress import track
from anypage.dataset import Dataset
from anypage.dataset.folder import Folder
from anypage.models import Message
from anypage.models.stamp import Stamp, write_stamp
from anypage.training.cases import Split
from anypage.training.exports.parts import MARKER, packaged, quoted, store_pictures, write_template
from anypage.training.runs import Run, Summary
from anypage.training.settings import BASE_MODEL, GPUS, Export, Sft

_PAPER = Sft(output="", data="", task=())
_PICTURE_TOKENS = 2 * _PAPER.max_pixels // 28**2  # one for 28x28 pixels, with room for rounding
_TEMPLATE_TOKENS = 256


def write(settings: Export, output: Run) -> Summary:
    """Write train.jsonl with its pictures, dataset_info.json, sft.yaml and merge.yaml."""
    split, folder = Split(Dataset(settings.data)), output.folder
    keys = split.choose(settings.task, limit=settings.limit, seed=settings.seed, hard=settings.hard)
    output.begin()
    written = longest = 0
    with Folder(folder).writing("train.jsonl") as file:
        for key in track(keys, "Exporting"):
            answer = split.answer(key, settings.representation)
            if not answer or MARKER.search(answer):
                continue
            turns = [*split.case(key).messages, Message("assistant", (answer,))]
            record = {
                "messages": [{"role": turn.role, "content": turn.text} for turn in turns],
                "images": store_pictures(folder, (p for turn in turns for p in turn.images)),
            }
            file.write(msgspec.json.encode(record) + b"\n")
            written, longest = written + 1, max(longest, sum(map(_most_tokens, turns)))
    write_atomically(folder / "dataset_info.json", packaged("templates/dataset_info.json").encode())
    model = quoted(settings.model or BASE_MODEL)
    write_template(
        folder,
        "sft.yaml",
        **msgspec.structs.asdict(_PAPER) | {"model": model, "seed": settings.seed},
        cutoff=longest + _TEMPLATE_TOKENS,
        accumulation=_PAPER.batch // GPUS,
    )
    write_template(folder, "merge.yaml", model=model)
    write_stamp(folder / "merged", Stamp("bare", settings.task))
    return {
        "examples": written,
        "left_out": len(keys) - written,
        "next": "in that folder, llamafactory-cli train sft.yaml, then export merge.yaml",
    }


def _most_tokens(turn: Message) -> int:
    """An upper bound that needs no tokenizer: no token is shorter than a byte."""
    return len(turn.text.encode()) + len(turn.images) * _PICTURE_TOKENS
