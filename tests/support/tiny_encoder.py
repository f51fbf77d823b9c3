"""A random encoder with XLM-RoBERTa's files and shape, small enough to train in seconds."""

import io
import json

import numpy as np
import sentencepiece
from safetensors.numpy import save_file

WIDTH, WIDE, LAYERS = 64, 128, 2


def write_tiny_encoder(folder, texts):
    vocabulary = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=vocabulary,
        vocab_size=400,
        hard_vocab_limit=False,
        num_threads=1,
        minloglevel=2,
    )
    (folder / "sentencepiece.bpe.model").write_bytes(vocabulary.getvalue())
    config = {
        "model_type": "xlm-roberta",
        "vocab_size": 402,
        "hidden_size": WIDTH,
        "intermediate_size": WIDE,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
        "max_position_embeddings": 514,
        "type_vocab_size": 1,
        "layer_norm_eps": 1e-5,
    }
    (folder / "config.json").write_text(json.dumps(config))

    tables = {"word": 402, "position": 514, "token_type": 1}
    shapes = {f"embeddings.{k}_embeddings.weight": (rows, WIDTH) for k, rows in tables.items()}
    norms = ["embeddings.LayerNorm"]
    matrices = {f"attention.self.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
    matrices |= {"attention.output.dense": (WIDTH, WIDTH), "intermediate.dense": (WIDE, WIDTH)}
    matrices |= {"output.dense": (WIDTH, WIDE)}
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        for name, shape in matrices.items():
            shapes |= {f"{layer}.{name}.weight": shape, f"{layer}.{name}.bias": shape[:1]}
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.08, shape) for name, shape in shapes.items()}
    for name in norms:
        weights[f"{name}.weight"] = random.normal(1, 0.05, WIDTH)
        weights[f"{name}.bias"] = random.normal(0, 0.05, WIDTH)
    named = {f"roberta.{name}": array.astype(np.float32) for name, array in weights.items()}
    save_file(named, folder / "model.safetensors")
    return folder
