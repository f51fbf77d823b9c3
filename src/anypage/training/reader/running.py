"""`anypage train reader`."""

import hashlib
from pathlib import Path
from random import Random

import msgspec

from anypage.core.errors import InputError
from anypage.core.extras import require
from anypage.core.progress import track
from anypage.reading.tagger.adapter import FILE_NAME, SHIPPED, read_stamp
from anypage.reading.tagger.encoder import VOCABULARY, encoder_folder
from anypage.reading.tagger.model import Model
from anypage.reading.tagger.pieces import Splitter
from anypage.training.reader.examples import Example, our_examples, your_examples
from anypage.training.reader.scoring import average, judge
from anypage.training.runs import Run, Summary
from anypage.training.settings import Reader

#: Each of the user's examples is seen this often in an epoch...
_REPEATS = 4
#: ...among this many of ours, which keep the reader from forgetting what it knew.
_OURS_FOR_EACH, _OURS_AT_LEAST = 10, 300
_STEPS_BETWEEN_CHECKPOINTS = 50


def run(settings: Reader) -> Summary:
    """Train an adapter, write it to the output folder, and score it."""
    require("hf", "torch")
    folder = Run(settings)
    theirs = [example for name in settings.examples for example in your_examples(Path(name))]
    start = {"shipped": SHIPPED, "none": None}.get(settings.start, Path(settings.start, FILE_NAME))
    if start:
        read_stamp(start)
    encoder = encoder_folder()
    digest = hashlib.sha256(msgspec.json.encode(theirs)).hexdigest()
    if folder.remembered("examples.json", str, lambda: digest) != digest:
        raise InputError(f"The examples have changed since {folder.folder} was made; give another.")
    if folder.summary:
        return folder.summary

    ours, held_out = our_examples()
    known = [*ours, *held_out, *theirs]
    random, limit = Random(settings.seed), settings.limit
    if limit:
        held_out = random.sample(held_out, min(limit, len(held_out)))
    elif theirs and start:
        limit = max(_OURS_FOR_EACH * len(theirs), _OURS_AT_LEAST)
    lessons = random.sample(ours, min(limit or len(ours), len(ours))) + theirs * _REPEATS
    _train(settings, encoder, start, lessons, known)

    model = Model(folder.folder / FILE_NAME)
    summary: Summary = {"reader": str(folder.folder), "held_out_examples": len(held_out)}
    for name, examples in ("held_out", held_out), ("your", theirs):
        scores = average(judge(e, model.tag(e.text)) for e in track(examples, "Scoring"))
        summary |= {f"{name}_{score}": value for score, value in scores.items()}
    return folder.finish(summary)


def _train(
    settings: Reader,
    encoder: Path,
    start: Path | None,
    lessons: list[Example],
    known: list[Example],
) -> None:
    """Write the adapter, going on from the output folder's checkpoint if it has one."""
    import torch

    from anypage.training.reader.learning import learn, plan
    from anypage.training.reader.network import Network
    from anypage.training.reader.targets import heads_for

    torch.manual_seed(settings.seed)
    output, done = Path(settings.output), 0
    if checkpoints := sorted(output.glob("step-*.safetensors")):
        start, done = checkpoints[-1], int(checkpoints[-1].stem.removeprefix("step-"))
    network = Network(encoder, heads_for(known, read_stamp(start).heads if start else {}))
    if start:
        network.restore(start)
    steps = plan(lessons, network, Splitter(encoder / VOCABULARY), settings.epochs, settings.seed)
    losses = track(learn(network, steps, settings.rate, done), "Training", len(steps), done)
    for step, _ in enumerate(losses, done + 1):
        if step % _STEPS_BETWEEN_CHECKPOINTS == 0 or step == len(steps):
            network.save(output / f"step-{step:08}.safetensors")
            for older in sorted(output.glob("step-*.safetensors"))[:-1]:
                older.unlink()
    max(output.glob("step-*.safetensors")).replace(output / FILE_NAME)
