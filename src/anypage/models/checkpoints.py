"""Loading Hugging Face checkpoints and LoRA adapters, for inference and training alike."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anypage.core import extras
from anypage.core.errors import InputError, ModelError
from anypage.core.pictures import open_image
from anypage.models.chat import Conversation
from anypage.models.stamp import FILE_NAME, Stamp, read_stamp


@dataclass(frozen=True)
class Checkpoint:
    """A loaded model. `processor` is a plain tokenizer if the model cannot see."""

    model: Any
    processor: Any
    stamp: Stamp | None

    @property
    def tokenizer(self) -> Any:
        """The processor's tokenizer."""
        return getattr(self.processor, "tokenizer", self.processor)

    @property
    def sees(self) -> bool:
        """Whether the model takes pictures."""
        return self.processor is not self.tokenizer


def prepare_hub(extra: str, *modules: str) -> None:
    """Check that an extra is installed, and turn Hugging Face's usage reports off."""
    extras.require(extra, "torch", "transformers", *modules)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def locate(source: str) -> str:
    """A folder's full path, or `source` itself if it reads as a hub id."""
    path = Path(source).expanduser()
    if path.is_dir():
        return str(path.resolve())
    nested = source.count("/") > 1 or ("/" in source and path.parent.is_dir())
    if nested or path.exists() or source.startswith((".", "/", "~")):
        raise InputError(f"{source} is not a folder; give a checkpoint's folder or its hub id.")
    return source


def revision(source: str) -> float:
    """When a folder's checkpoint was last saved, to tell it from earlier ones; 0 for a hub id."""
    return max((file.stat().st_mtime for file in Path(source).glob("*.json")), default=0.0)


def brief(error: Exception) -> str:
    """A library's error as one short phrase."""
    return " ".join(str(error).split())[:400].rstrip(".")


def best_device() -> tuple[str, Any]:
    """The fastest device here, and the number type that is fast on it."""
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float16
    return ("mps" if torch.backends.mps.is_available() else "cpu"), torch.float32


def load_checkpoint(source: str, *, place: bool = True) -> Checkpoint:
    """Load a hub id or folder. A LoRA adapter comes back merged into its base model.

    With `place`, the model moves to the GPU if there is one; trainers place it themselves.
    """
    prepare_hub("hf", "peft")
    source = locate(source)
    try:
        model, processor = _load(source, place)
        stamped = _file(source, FILE_NAME)
    except (OSError, ValueError, ImportError, RuntimeError) as error:
        raise ModelError(f"Cannot load {source}: {brief(error)}; check its name.") from error
    stamp = read_stamp(Path(stamped).parent) if stamped else None
    if stamp and stamp.max_pixels:
        limit_pictures(processor, stamp.max_pixels)
    return Checkpoint(model, processor, stamp)


def limit_pictures(processor: Any, max_pixels: int) -> None:
    """Have a processor scale each picture down to this area."""
    pictures = getattr(processor, "image_processor", None)
    if pictures and hasattr(pictures, "do_image_splitting"):  # SmolVLM: one tile, not thirteen
        pictures.do_image_splitting = False
    elif pictures and hasattr(pictures, "merge_size"):  # Qwen: this "edge" is an area
        pictures.size.longest_edge = max_pixels


def to_chat_format(conversation: Conversation, *, sees: bool = True) -> list[dict[str, Any]]:
    """Messages as `apply_chat_template` takes them, with pictures as RGB images."""
    if not sees:
        return [{"role": message.role, "content": message.text} for message in conversation]
    return [
        {
            "role": message.role,
            "content": [
                {"type": "text", "text": part}
                if isinstance(part, str)
                else {"type": "image", "image": open_image(part.data).convert("RGB")}
                for part in message.parts
            ],
        }
        for message in conversation
    ]


def _load(source: str, place: bool) -> tuple[Any, Any]:
    import transformers

    if _file(source, "adapter_config.json"):
        from peft import PeftConfig, PeftModel

        model, processor = _load(PeftConfig.from_pretrained(source).base_model_name_or_path, place)
        if _file(source, "tokenizer_config.json"):  # saved with the settings that it trained with
            processor = _processor(source, model.config)
        merged = PeftModel.from_pretrained(model, source).merge_and_unload()
        return merged.requires_grad_(True), processor
    config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
    auto = (
        transformers.AutoModelForImageTextToText
        if _sees(config)
        else transformers.AutoModelForCausalLM
    )
    device, dtype = best_device()
    device_map = {"cuda": "auto", "mps": "mps"}.get(device) if place else None
    model = auto.from_pretrained(source, dtype=dtype, device_map=device_map)
    return model, _processor(source, config)


def _sees(config: Any) -> bool:
    return hasattr(config, "vision_config")


def _processor(source: str, config: Any) -> Any:
    import transformers

    from anypage.models.qwen import STILLS_PROCESSORS

    if stills := STILLS_PROCESSORS.get(config.model_type):
        return stills.from_pretrained(source)
    auto = transformers.AutoProcessor if _sees(config) else transformers.AutoTokenizer
    return auto.from_pretrained(source, trust_remote_code=False)


def _file(source: str, name: str) -> str | None:
    """The local path of one of a checkpoint's files, or None if it has no such file."""
    from transformers.utils import cached_file

    path: str | None = cached_file(
        source,
        name,
        _raise_exceptions_for_missing_entries=False,
        _raise_exceptions_for_connection_errors=False,
    )
    return path
