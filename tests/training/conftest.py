import gc

import pytest

import anypage
from anypage.dataset import Dataset
from anypage.synthesis.running import synth
from anypage.training.cases import Split
from anypage.training.demo.tiny_model import write_tiny_model
from tests.training.signs import small_page


@pytest.fixture(scope="module", autouse=True)
def quick_collections():
    """Accelerate collects garbage in every run, which takes long over all that torch has loaded."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture(scope="session")
def signs(tmp_path_factory):
    """A dataset of 16 training rows."""
    folder = tmp_path_factory.mktemp("signs")
    synth(20, folder, source=small_page)
    return folder


@pytest.fixture(scope="session")
def untrained(signs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("untrained")
    split = Split(Dataset(signs))
    keys = split.choose(["make", "derender", "compose"])
    prompts = [split.case(key).messages[0].text for key in keys]
    write_tiny_model(folder, prompts + [split.answer(key) for key in keys if key.position % 5])
    return folder


@pytest.fixture(scope="session")
def tuned(signs, untrained, tmp_path_factory):
    """A model that has learnt just enough for most of its replies to be pages."""
    folder = tmp_path_factory.mktemp("tuned")
    options = {"batch": 8, "micro_batch": 8, "steps": 60, "rate": 4e-3, "samples": 0}
    shared = {"data": signs, "model": untrained, "task": "compose", "lora_rank": 0}
    anypage.train("sft", output=folder, max_length=150, max_pixels=80 * 80, **shared, **options)
    return folder
