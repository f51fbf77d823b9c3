"""Supervised fine-tuning (section 3.2 of the paper)."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from msgspec import Struct

from anypage.core.errors import InputError
from anypage.core.progress import log, track
from anypage.dataset import Dataset
from anypage.models import Conversation, Message
from anypage.models.checkpoints import Checkpoint, limit_pictures, prepare_hub, to_chat_format
from anypage.models.stamp import Stamp
from anypage.training import tuning
from anypage.training.cases import Key, Split
from anypage.training.runs import Run, Summary
from anypage.training.settings import Sft

_WARM_UP_SHARE = 0.1
_SPARE_TOKENS = 1.25  # times the longest example: what the tuned model may write by default


class _Selection(Struct, frozen=True):
    keys: list[Key]
    too_long: int
    without_answer: int
    longest: int = 0  # tokens

    def left_out(self, settings: Sft) -> str:
        return (
            f"{self.too_long:,} are over {settings.max_length:,} tokens and "
            f"{self.without_answer:,} have no "
            f"{' or '.join(dict.fromkeys((settings.representation, *settings.paired_with)))} form"
        )


def run(settings: Sft) -> Summary:
    """Train, and leave an adapter (or, with rank 0, a whole model) in the output folder."""
    prepare_hub("train", "trl", "peft", "datasets", "matplotlib")
    dataset = Dataset(settings.data)
    split = Split(dataset)
    shared = tuning.trainer_arguments(settings, settings.batch)
    with tuning.processes().main_process_first():
        output = Run(settings)
        if summary := output.summary:
            return summary
        checkpoint = tuning.load_trainee(settings.model)
        limit_pictures(checkpoint.processor, settings.max_pixels)
        chosen = output.remembered(
            "examples.json", _Selection, lambda: _select(checkpoint, split, settings)
        )
    log.info(f"Training on {len(chosen.keys):,} examples. Left out: {chosen.left_out(settings)}")
    trainer = _trainer(checkpoint, split, chosen.keys, settings, shared)

    from anypage.training.monitor import Monitor

    trainer.add_callback(Monitor(settings, checkpoint, dataset, settings.task, ("loss",)))
    counts = {"too_long": chosen.too_long, "without_answer": chosen.without_answer}
    most = round(_SPARE_TOKENS * chosen.longest)
    stamp = Stamp("bare", settings.task, max_pixels=settings.max_pixels, max_tokens=most)
    return tuning.complete(trainer, output, stamp, counts, ("loss",))


def _trainer(
    checkpoint: Checkpoint, split: Split, keys: Sequence[Key], settings: Sft, shared: dict[str, Any]
) -> Any:
    from trl import SFTConfig, SFTTrainer

    def read(key: Key) -> dict[str, Any]:
        answer = Message("assistant", (split.answer(key, settings.representation) or "",))
        columns = tuning.prompt_columns(split.case(key).messages)
        return columns | {"completion": to_chat_format([answer])}

    config = SFTConfig(
        **shared,
        learning_rate=settings.rate,
        num_train_epochs=settings.epochs,
        lr_scheduler_type="cosine",
        warmup_steps=_WARM_UP_SHARE,
        completion_only_loss=True,
        max_length=None,  # the default would cut pages at 1,024 tokens without a word
    )
    model = checkpoint.model
    return SFTTrainer(
        model if settings.lora_rank else model.float(),
        config,
        train_dataset=tuning.lazy_table(keys, read),
        processing_class=checkpoint.processor,
        peft_config=_lora(model, settings.lora_rank) if settings.lora_rank else None,
    )


def _lora(model: Any, rank: int) -> Any:
    """LLaMA-Factory's defaults: alpha twice the rank, on the language model's linear layers."""
    import torch
    from peft import LoraConfig

    linear = {module for module in model.get_decoder().modules() if type(module) is torch.nn.Linear}
    names = [name for name, module in model.named_modules() if module in linear]
    return LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=names)


def _select(checkpoint: Checkpoint, split: Split, settings: Sft) -> _Selection:
    counter = _TokenCounter(checkpoint)
    keys = split.choose(settings.task, limit=settings.limit, seed=settings.seed)
    # An ablation is fair only if each of its forms learns from the same rows.
    forms = dict.fromkeys((settings.representation, *settings.paired_with))
    kept, too_long, longest = [], 0, 0
    for key in track(keys, "Measuring examples"):
        if all(answers := [split.answer(key, form) or "" for form in forms]):
            prompt = split.case(key).messages
            counts = [counter.count([*prompt, Message("assistant", (a,))]) for a in answers]
            if max(counts) <= settings.max_length:
                kept.append(key)
                longest = max(longest, counts[0])
            else:
                too_long += 1
    chosen = _Selection(kept, too_long, len(keys) - len(kept) - too_long, longest)
    if not kept:
        raise InputError(
            f"No example is left: {chosen.left_out(settings)}; raise --max-length or change "
            "--representation."
        )
    return chosen


class _TokenCounter:
    """Counts a conversation's tokens, running the image processor once for each picture size."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._processor, self._tokenizer = checkpoint.processor, checkpoint.tokenizer
        self._expansion = cache(self._measure_expansion)

    def count(self, turns: Conversation) -> int:
        pictures = (self._expansion(p.width, p.height) for turn in turns for p in turn.images)
        return self._unexpanded([{"role": t.role, "content": _marked(t)} for t in turns]) + sum(
            pictures
        )

    def _unexpanded(self, turns: list[dict[str, Any]]) -> int:
        text = self._processor.apply_chat_template(turns, tokenize=False)
        return len(self._tokenizer.encode(text, add_special_tokens=False))

    def _measure_expansion(self, width: int, height: int) -> int:
        """How many tokens the processor adds to the template's marker for one picture."""
        from PIL import Image

        picture = {"type": "image", "image": Image.new("RGB", (width, height))}
        turns = [{"role": "user", "content": [picture]}]
        expanded = self._processor.apply_chat_template(turns, tokenize=True)[0]
        return len(expanded) - self._unexpanded(turns)


def _marked(turn: Message) -> list[dict[str, str]]:
    """A turn's parts without their pixels, which would take long to decode."""
    return [
        {"type": "text", "text": p} if isinstance(p, str) else {"type": "image"} for p in turn.parts
    ]
