"""The Qwen vision models' processors without their video half, which alone needs torchvision."""

from typing import Any

from transformers import ProcessorMixin, Qwen2_5_VLProcessor, Qwen2VLProcessor, Qwen3VLProcessor

_TOKENS = {
    "image_token": "<|image_pad|>",
    "video_token": "<|video_pad|>",
    "vision_start_token": "<|vision_start|>",
    "vision_end_token": "<|vision_end|>",
}


def _for_stills(stock: Any) -> Any:
    class StillsProcessor(stock):  # type: ignore[misc]
        """Takes text and pictures. A processor's parts are read from its `__init__` signature."""

        def __init__(
            self,
            image_processor: Any = None,
            tokenizer: Any = None,
            chat_template: str | None = None,
            **_: Any,
        ) -> None:
            for name, token in _TOKENS.items():
                setattr(self, name, token)
                setattr(self, f"{name}_id", tokenizer.convert_tokens_to_ids(token))
            ProcessorMixin.__init__(self, image_processor, tokenizer, chat_template=chat_template)

        def to_dict(self) -> dict[str, Any]:
            """Saved under the stock class's name, so that other programs can load it."""
            return {**super().to_dict(), "processor_class": stock.__name__}

    # Worker processes find a pickled class by its name in this module.
    StillsProcessor.__qualname__ = StillsProcessor.__name__ = f"Stills{stock.__name__}"
    return StillsProcessor


StillsQwen2VLProcessor = _for_stills(Qwen2VLProcessor)
StillsQwen2_5_VLProcessor = _for_stills(Qwen2_5_VLProcessor)
StillsQwen3VLProcessor = _for_stills(Qwen3VLProcessor)
#: By a configuration's `model_type`.
STILLS_PROCESSORS = {
    "qwen2_vl": StillsQwen2VLProcessor,
    "qwen2_5_vl": StillsQwen2_5_VLProcessor,
} | dict.fromkeys(("qwen3_vl", "qwen3_vl_moe", "qwen3_5", "qwen3_5_moe"), StillsQwen3VLProcessor)
