"""Real weights and a real server. Models this small prove the wiring, not the quality."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from anypage.core.errors import InputError, ModelError
from anypage.core.pictures import encode_image
from anypage.core.requests import DerenderRequest
from anypage.generation import generate
from anypage.models import AnswerError, Message, ModelSettings, open_model
from anypage.models.checkpoints import load_checkpoint, prepare_hub
from anypage.models.stamp import Stamp, write_stamp

CAPITAL = [Message("user", ("What is the capital of France?",))]


@pytest.fixture(scope="module")
def smol(tmp_path_factory):
    """SmolVLM-256M, set to see a picture as one tile and not thirteen."""
    prepare_hub("hf")
    from huggingface_hub import snapshot_download

    folder = tmp_path_factory.mktemp("smol")
    patterns = ["*.json", "*.txt", "model.safetensors"]
    snapshot = snapshot_download("HuggingFaceTB/SmolVLM-256M-Instruct", allow_patterns=patterns)
    for file in Path(snapshot).glob("*.*"):
        if file.name == "preprocessor_config.json":
            config = json.loads(file.read_text()) | {"do_image_splitting": False}
            (folder / file.name).write_text(json.dumps(config))
        else:
            (folder / file.name).symlink_to(file.resolve())
    return folder


@pytest.fixture(scope="module")
def sign():
    image = Image.new("RGB", (384, 384), "white")
    ImageDraw.Draw(image).text((192, 192), "MARKET", "black", ImageFont.load_default(80), "mm")
    return [Message("user", (encode_image(image), "What word is shown? Answer in one word."))]


@pytest.fixture(scope="module")
def tiny_qwen(tmp_path_factory):
    from anypage.training.demo.tiny_model import write_tiny_model

    folder = tmp_path_factory.mktemp("qwen")
    write_tiny_model(folder, ["<html><body><p>What word is shown?</p></body></html>"])
    return folder


@pytest.fixture
def served(smol, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    line = [
        program,
        "serve",
        smol,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--dtype",
        "float32",
    ]
    quiet = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1", "OMP_NUM_THREADS": "1"}
    log = tmp_path / "log"
    with log.open("w") as out:
        process = subprocess.Popen(line, env=os.environ | quiet, stdout=out, stderr=out)
    try:
        deadline = time.monotonic() + 300
        while "Uvicorn running" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield ModelSettings(str(smol), f"http://127.0.0.1:{port}/v1", max_tokens=10, temperature=0)
    finally:
        process.kill()
        process.wait()


def test_a_real_server_reads_text_and_a_picture(served, sign):
    text, picture = open_model(served).complete([CAPITAL, sign], json=True)
    assert "paris" in text.text.lower()
    assert "market" in picture.text.lower()
    assert picture.prompt_tokens > text.prompt_tokens + 50


def test_one_local_batch_mixes_text_and_a_picture(smol, sign):
    chat = open_model(ModelSettings(f"hf:{smol}", max_tokens=10, temperature=0))
    text, picture = chat.complete([CAPITAL, sign])
    assert "paris" in text.text.lower()
    assert "market" in picture.text.lower()
    assert picture.prompt_tokens > text.prompt_tokens + 50
    assert (text.cut_off, chat.form) == (False, "full")
    assert chat.complete([CAPITAL], json=True)[0].text.startswith('{"')


def test_qwen_samples_differ_and_a_seed_repeats_them(tiny_qwen, sign):
    chat = open_model(ModelSettings(f"hf:{tiny_qwen}", max_tokens=8))
    first, again, other = (chat.complete([sign, sign, CAPITAL], seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first[0].text != first[1].text


@pytest.mark.parametrize("family", ["Qwen2VL", "Qwen3VL"])
def test_other_qwen_families_see_without_torchvision(tiny_qwen, tmp_path, sign, family):
    import transformers

    shutil.copytree(tiny_qwen, tmp_path, dirs_exist_ok=True)
    old = json.loads((tiny_qwen / "config.json").read_text())
    ids = {key: value for key, value in old.items() if key.endswith("_token_id")}
    shared = ("vocab_size", "hidden_size", "num_attention_heads", "num_key_value_heads")
    text = {key: old["text_config"][key] for key in (*shared, "rope_parameters")}
    text |= {"num_hidden_layers": 1, "intermediate_size": 64, "head_dim": 32}
    vision = {"depth": 1, "num_heads": 2, "patch_size": 14, "hidden_size": text["hidden_size"]}
    vision |= {"embed_dim": 64} if family == "Qwen2VL" else {"out_hidden_size": text["hidden_size"]}
    config = getattr(transformers, f"{family}Config")(text_config=text, vision_config=vision, **ids)
    getattr(transformers, f"{family}ForConditionalGeneration")(config).save_pretrained(tmp_path)
    chat = open_model(ModelSettings(f"hf:{tmp_path}", max_tokens=2))
    with_picture, without = chat.complete([sign, [Message("user", sign[0].parts[1:])]])
    assert with_picture.prompt_tokens > without.prompt_tokens + 10


def test_an_adapter_is_applied_and_states_its_prompt_form(tiny_qwen, tmp_path):
    from peft import LoraConfig, get_peft_model

    base = load_checkpoint(str(tiny_qwen))
    before = base.model.get_decoder().layers[0].mlp.up_proj.weight.clone()
    config = LoraConfig(r=2, target_modules=["up_proj"], init_lora_weights=False)
    get_peft_model(base.model, config).save_pretrained(tmp_path)
    write_stamp(tmp_path, Stamp("bare", ("compose",)))
    merged = load_checkpoint(str(tmp_path)).model.get_decoder().layers[0].mlp.up_proj.weight
    assert not merged.equal(before)
    chat = open_model(ModelSettings(f"hf:{tmp_path}", max_tokens=2))
    assert (chat.form, chat.tasks) == ("bare", ("compose",))
    assert chat.complete([CAPITAL])[0].prompt_tokens > 0


def test_a_model_that_babbles_is_an_error_and_not_a_page(tiny_qwen, sign):
    request = DerenderRequest(sign[0].images[0].data)
    with pytest.raises(AnswerError, match="no usable answer in 2 replies"):
        generate(request, ModelSettings(f"hf:{tiny_qwen}", max_tokens=3, retries=1))


def test_a_wrong_folder_is_explained(tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        open_model(ModelSettings(f"hf:{tmp_path}/absent"))
    with pytest.raises(ModelError, match="Cannot load"):
        open_model(ModelSettings(f"hf:{tmp_path}"))
