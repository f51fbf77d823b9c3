"""A few real SFT steps on a pretrained model, for each task. It downloads 500 MB.

python -m tests.training.check_smolvlm FOLDER
"""

import sys
from pathlib import Path
from statistics import fmean

import torch
from trl.trainer.sft_trainer import DataCollatorForVisionLanguageModeling

import anypage
from anypage.dataset import Dataset
from anypage.models import Message
from anypage.models.checkpoints import load_checkpoint, to_chat_format
from anypage.training.cases import Split
from anypage.training.tuning import prompt_columns
from tests.training.signs import small_page

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


def held_out_loss(model, processor, split, task):
    collate = DataCollatorForVisionLanguageModeling(processor, completion_only_loss=True)
    losses = []
    for key in split.choose([task]):
        answer = to_chat_format([Message("assistant", (split.answer(key),))])
        example = prompt_columns(split.case(key).messages) | {"completion": answer}
        with torch.no_grad():
            losses.append(model(**collate([example])).loss.item())
    return fmean(losses)


def main(folder):
    anypage.synth(20, folder / "data", source=small_page)
    val, base = Split(Dataset(folder / "data"), "val"), load_checkpoint(MODEL)
    for task in ("make", "derender", "compose"):
        options = {"task": task, "steps": 8, "batch": 1, "rate": 5e-4, "samples": 0}
        anypage.train("sft", data=folder / "data", model=MODEL, output=folder / task, **options)
        tuned = load_checkpoint(str(folder / task))
        before, after = (held_out_loss(c.model, tuned.processor, val, task) for c in (base, tuned))
        print(f"{task}: held-out loss {before:.2f} before, {after:.2f} with the reloaded adapter")
        assert after < before


if __name__ == "__main__":
    main(Path(sys.argv[1]))
