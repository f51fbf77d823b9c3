"""Qwen2.5-VL's processor without its video half, which alone needs torchvision."""

from typing import Any

from transformers import ProcessorMixin, Qwen2_5_VLProcessor


class StillsProcessor(Qwen2_5_VLProcessor):  # type: ignore[misc]
    """Takes text and pictures. A processor's parts are read from its `__init__` signature."""

    def __init__(
        self,
        image_processor: Any = None,
        tokenizer: Any = None,
        chat_template: str | None = None,
        **_: Any,
    ) -> None:
        self.image_token, self.video_token = "<|image_pad|>", "<|video_pad|>"
        self.image_token_id = tokenizer.convert_tokens_to_ids(self.image_token)
        self.video_token_id = tokenizer.convert_tokens_to_ids(self.video_token)
        ProcessorMixin.__init__(self, image_processor, tokenizer, chat_template=chat_template)

    def to_dict(self) -> dict[str, Any]:
        """Saved under the stock class's name, so that other trainers and servers can load it."""
        return {**super().to_dict(), "processor_class": Qwen2_5_VLProcessor.__name__}
