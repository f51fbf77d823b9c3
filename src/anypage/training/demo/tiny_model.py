"""A randomly initialised Qwen2.5-VL of 0.6 million parameters, with a tokenizer of its own."""

from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

import tokenizers
import transformers

from anypage.models.qwen import StillsQwen2_5_VLProcessor

_SPECIAL = {
    "pad": "<|endoftext|>",
    "start": "<|im_start|>",
    "eos": "<|im_end|>",
    "vision_start": "<|vision_start|>",
    "vision_end": "<|vision_end|>",
    "image": "<|image_pad|>",
    "video": "<|video_pad|>",
}
# Turns, sentences and numbers of pixels are pieces, and so is each run of markup between them.
_PIECES = r"^(user|assistant)\n|(?<=[\">])[A-Z][A-Za-z ,]*(?=[\"<])|(?<=: )\d+|\d+(?=px)"
_MAX_PIECES = 400
_WIDTH = 96
_HEADS = 3
_PICTURE_AREAS = {"shortest_edge": 56 * 56, "longest_edge": 112 * 112}


def write_tiny_model(folder: Path, texts: Iterable[str], seed: int = 0) -> None:
    """Save an untrained model whose tokenizer suits `texts`."""
    tokenizer = _train_tokenizer(texts)
    pictures = transformers.Qwen2VLImageProcessorPil(size=_PICTURE_AREAS)
    template = (files(__package__) / "chat_template.jinja").read_text("utf-8")
    StillsQwen2_5_VLProcessor(pictures, tokenizer, template).save_pretrained(folder)
    _build_model(tokenizer, seed).save_pretrained(folder)


def _train_tokenizer(texts: Iterable[str]) -> Any:
    """A tokenizer with one token for each common piece of `texts`. It spells the rest in bytes."""
    splitters = tokenizers.pre_tokenizers
    splitter = splitters.Sequence(
        [
            splitters.Split(tokenizers.Regex(_PIECES), "isolated"),
            splitters.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    counts = Counter(
        piece
        for text in (*texts, "user\n", "assistant\n")
        for piece, _ in splitter.pre_tokenize_str(text)
    )
    pieces = sorted({*splitters.ByteLevel.alphabet(), *dict(counts.most_common(_MAX_PIECES))})
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [], ignore_merges=True))
    tokenizer.pre_tokenizer, tokenizer.decoder = splitter, tokenizers.decoders.ByteLevel()
    tokenizer.add_special_tokens(list(_SPECIAL.values()))
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        pad_token=_SPECIAL["pad"],
        eos_token=_SPECIAL["eos"],
    )


def _build_model(tokenizer: Any, seed: int) -> Any:
    """A new model for `tokenizer`."""
    ids = {f"{name}_token_id": tokenizer.convert_tokens_to_ids(t) for name, t in _SPECIAL.items()}
    text = {
        "vocab_size": len(tokenizer),
        "hidden_size": _WIDTH,
        "intermediate_size": 3 * _WIDTH,
        "num_hidden_layers": 3,
        "num_attention_heads": _HEADS,
        "num_key_value_heads": _HEADS,
        # The three sections (time, height, width) share half of a head's dimensions.
        "rope_parameters": {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [4, 6, 6]},
        "bos_token_id": ids.pop("start_token_id"),
        "eos_token_id": ids.pop("eos_token_id"),
        "pad_token_id": ids.pop("pad_token_id"),
    }
    vision = {
        "depth": 1,
        "hidden_size": 64,
        "intermediate_size": 128,
        "num_heads": 2,
        "out_hidden_size": _WIDTH,
        "fullatt_block_indexes": [0],
    }
    config = transformers.Qwen2_5_VLConfig(
        text_config=text, vision_config=vision, tie_word_embeddings=True, **ids
    )
    transformers.set_seed(seed)
    return transformers.Qwen2_5_VLForConditionalGeneration(config)
