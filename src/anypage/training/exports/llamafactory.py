"""SFT with LLaMA-Factory."""

import re
from pathlib import Path

import msgspec

from anypage.core.errors import InputError
from anypage.core.files import read_bytes, write_atomically
from anypage.core.progress import track
from anypage.dataset import Dataset
from anypage.dataset.folder import Folder
from anypage.models import Message
from anypage.models.stamp import Stamp, write_stamp
from anypage.training.cases import Split, picture_budget
from anypage.training.exports.parts import MARKER, packaged, quoted, store_pictures, write_template
from anypage.training.runs import Run, Summary
from anypage.training.settings import BASE_MODEL, GPUS, Export, Sft

_PAPER = Sft(output="", data="", task=())
_TOKEN_PIXELS = 28**2 // 2  # Qwen spends a token on 28x28 pixels; half leaves room for rounding
# LLaMA-Factory's chat templates, by how a model's type or name begins without its punctuation.
_TEMPLATES = {
    "qwen2vl": "qwen2_vl", "qwen25vl": "qwen2_vl", "qwen3vl": "qwen3_vl_nothink",
    "internvl": "intern_vl", "gemma3n": "gemma3n", "gemma3": "gemma3", "pixtral": "pixtral",
}  # fmt: skip
_TEMPLATE_TOKENS = 256


def write(settings: Export, output: Run) -> Summary:
    """Write train.jsonl with its pictures, dataset_info.json, sft.yaml and merge.yaml."""
    template = settings.template or _template_of(settings.model or BASE_MODEL)
    pixels = settings.max_pixels or picture_budget(settings.model or BASE_MODEL)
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
            tokens = sum(_most_tokens(turn, pixels) for turn in turns)
            written, longest = written + 1, max(longest, tokens)
    write_atomically(folder / "dataset_info.json", packaged("templates/dataset_info.json").encode())
    model = quoted(settings.model or BASE_MODEL)
    write_template(
        folder,
        "sft.yaml",
        **msgspec.structs.asdict(_PAPER)
        | {"model": model, "seed": settings.seed, "max_pixels": pixels},
        template=quoted(template),
        cutoff=longest + _TEMPLATE_TOKENS,
        accumulation=_PAPER.batch // GPUS,
    )
    write_template(folder, "merge.yaml", model=model, template=quoted(template))
    write_stamp(folder / "merged", Stamp("bare", settings.task, max_pixels=pixels))
    return {
        "examples": written,
        "left_out": len(keys) - written,
        "next": "in that folder, llamafactory-cli train sft.yaml, then export merge.yaml",
    }


def _template_of(model: str) -> str:
    """By the type in a folder's config.json, or else by the name, which needs no download."""
    config = Path(model).expanduser() / "config.json"
    kind = msgspec.json.decode(read_bytes(config)).get("model_type") if config.is_file() else ""
    key = re.sub(r"[\W_]", "", (kind or Path(model).name).lower())
    if template := next((name for start, name in _TEMPLATES.items() if key.startswith(start)), ""):
        return template
    raise InputError(
        f"LLaMA-Factory's chat template for {model} is not known here; give its name, from that "
        "project's table of models, with --template."
    )


def _most_tokens(turn: Message, max_pixels: int) -> int:
    """An upper bound that needs no tokenizer: no token is shorter than a byte."""
    return len(turn.text.encode()) + len(turn.images) * (max_pixels // _TOKEN_PIXELS)
