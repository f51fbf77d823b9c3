"""Chat with a checkpoint in this process, through transformers."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from anypage.core.errors import InputError, ModelError
from anypage.core.progress import log
from anypage.models.chat import AnswerError, Chat, Conversation, Message, NoVisionError, Reply
from anypage.models.checkpoints import (
    Checkpoint,
    brief,
    load_checkpoint,
    locate,
    revision,
    to_chat_format,
)
from anypage.models.settings import ModelSettings

_MAX_TOKENS = 6144  # about twice a dense page; a small model that rambles must stop somewhere
_MAX_JSON_TOKENS = 1536
_TEMPERATURE = 0.7
_TICK_TOKENS = 512
# One generation at a time: it fills the device, and the random seed is global.
_LOCK = threading.Lock()


@lru_cache(maxsize=1)
def _loaded(source: str, saved_at: float) -> Checkpoint:
    log.info("Loading %s", source)
    return load_checkpoint(source)


class _Ticker:
    """A `generate` streamer that reports progress: on a CPU, one page takes minutes."""

    def __init__(self) -> None:
        self._steps = -1  # the prompt comes first

    def put(self, _: object) -> None:
        self._steps += 1
        if self._steps and self._steps % _TICK_TOKENS == 0:
            log.info("%d tokens written", self._steps)

    def end(self) -> None:
        """Part of the streamer protocol."""


class LocalChat(Chat):
    """Runs conversations as padded batches of `settings.concurrency`.

    Pass `checkpoint` to use a model that is already in memory.
    """

    def __init__(self, settings: ModelSettings, checkpoint: Checkpoint | None = None) -> None:
        if checkpoint is None:
            source = locate(settings.checkpoint or "")
            with _LOCK:
                checkpoint = _loaded(source, revision(source))
        if not checkpoint.processor.chat_template:
            raise InputError(f"{settings.model} has no chat template; choose an instruct model.")
        self.name = settings.model
        stamp = checkpoint.stamp
        self.form = settings.prompt_form or (stamp.prompt_form if stamp else "full")
        self.tasks = stamp.tasks if stamp else ()
        self._settings = settings
        self._checkpoint = checkpoint

    def complete_each(
        self, conversations: Sequence[Conversation], *, seed: int = 0, json: bool = False
    ) -> Iterator[Reply | ModelError]:
        size = self._settings.concurrency
        for start in range(0, len(conversations), size):
            yield from self._batch(conversations[start : start + size], seed + start, json)

    def _batch(
        self, batch: Sequence[Conversation], seed: int, json: bool
    ) -> Sequence[Reply | ModelError]:
        try:
            with _LOCK:
                return self._generate(batch, seed, json)
        except ModelError as error:
            failure = error
        except (RuntimeError, ValueError) as error:
            failure = ModelError(f"{self.name} failed: {brief(error)}; try a smaller input.")
        if len(batch) == 1:
            return [failure]
        # Halving isolates one bad conversation, and finds the batch that fits in memory.
        half = len(batch) // 2
        return [
            *self._batch(batch[:half], seed, json),
            *self._batch(batch[half:], seed + half, json),
        ]

    def _generate(self, batch: Sequence[Conversation], seed: int, json: bool) -> list[Reply]:
        import torch

        model, tokenizer = self._checkpoint.model, self._checkpoint.tokenizer
        # A small model that is asked for JSON writes prose, unless its answer is begun for it.
        opening = '{"' if json else ""
        inputs = self._encode(batch, opening).to(model.device)
        length = inputs["input_ids"].shape[1]
        context = getattr(model.config.get_text_config(), "max_position_embeddings", 1 << 30)
        if length >= context:
            raise AnswerError(
                f"The prompt has {length:,} tokens and {self.name} reads {context:,}; "
                "shorten the input or choose a larger model."
            )
        taught = self._checkpoint.stamp.max_tokens if self._checkpoint.stamp else 0
        cap = self._settings.max_tokens or (_MAX_JSON_TOKENS if json else max(_MAX_TOKENS, taught))
        ends = self._end_tokens()
        with torch.inference_mode(), torch.random.fork_rng():
            torch.manual_seed(seed)
            output = model.generate(
                **inputs,
                **self._sampling(),
                max_new_tokens=min(cap, context - length),
                eos_token_id=ends,
                pad_token_id=tokenizer.pad_token_id,
                use_cache=True,
                streamer=_Ticker(),
            )
        replies = []
        for tokens, mask in zip(output[:, length:].tolist(), inputs["attention_mask"], strict=True):
            end = next((i for i, token in enumerate(tokens) if token in ends), len(tokens))
            text = opening + tokenizer.decode(tokens[:end], skip_special_tokens=True)
            replies.append(Reply(text, int(mask.sum()), end, cut_off=end == len(tokens)))
        return replies

    def _encode(self, batch: Sequence[Conversation], opening: str) -> Any:
        checkpoint = self._checkpoint
        if not checkpoint.sees and any(m.images for messages in batch for m in messages):
            raise NoVisionError(f"{self.name} reads only text; choose a vision model.")
        if checkpoint.tokenizer.pad_token is None:
            checkpoint.tokenizer.pad_token = checkpoint.tokenizer.eos_token
        padding = {"padding": True, "padding_side": "left"}
        options = (
            {"processor_kwargs": padding}
            if checkpoint.sees
            else {"padding": True, "tokenizer_kwargs": {"padding_side": "left"}}
        )
        begun = [Message("assistant", (opening,))] if opening else []
        return checkpoint.processor.apply_chat_template(
            [to_chat_format([*messages, *begun], sees=checkpoint.sees) for messages in batch],
            add_generation_prompt=not opening,
            continue_final_message=bool(opening),
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
            **options,
        )

    def _end_tokens(self) -> list[int]:
        stated = self._checkpoint.model.generation_config.eos_token_id
        ends = [*(stated if isinstance(stated, list) else [stated])]
        return [t for t in (*ends, self._checkpoint.tokenizer.eos_token_id) if t is not None]

    def _sampling(self) -> dict[str, Any]:
        temperature = self._settings.temperature
        if temperature == 0:
            return {"do_sample": False}
        # Qwen2.5-VL ships with top_k=1, which would make every sample the same.
        return {
            "do_sample": True,
            "temperature": temperature or _TEMPERATURE,
            "top_k": 50,
            "top_p": 0.95,
        }
