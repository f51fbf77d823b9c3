"""`synth`: running the stages until enough rows are kept."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import get_args

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from anypage.core import limits
from anypage.core.errors import AnypageError, InputError, ModelError
from anypage.core.extras import require
from anypage.core.files import StrPath, cache_dir
from anypage.core.progress import log, track
from anypage.dataset import Dataset
from anypage.dataset.diversity import diversity
from anypage.dataset.folder import Folder
from anypage.dataset.writing import write_shard, write_table
from anypage.models import ModelSettings, open_model
from anypage.pipeline.models import settings_of
from anypage.synthesis import illustrating
from anypage.synthesis.attempts import Attempt, PageSource
from anypage.synthesis.card import write_card
from anypage.synthesis.cleaning import Cleaning
from anypage.synthesis.cluster import ray_runner
from anypage.synthesis.ledger import Ledger, Summary, claim
from anypage.synthesis.local import Runner, local_runner
from anypage.synthesis.metadata import read_seeds
from anypage.synthesis.plan import Plan, shuffled

MAX_COUNT = 2_000_000
_MODEL_VARIATIONS = 3
_ROUND = 20_000  # attempts that are planned at once
_HOPELESS = 60  # rejections in a row; at a yield of a third, one chance in 10^10
_SHARD_ROWS = (20, 500)  # a killed run loses the renders of one shard


class Rejection(Struct, frozen=True):
    """A row of rejected/*.parquet. `reason` is the first of the `rules` that the page broke."""

    idx: str
    reason: str
    rules: tuple[str, ...]
    detail: str
    html: str
    provenance: str
    width: int
    height: int
    category: str
    styles: tuple[str, ...]
    moods: tuple[str, ...]
    topics: tuple[str, ...]
    intention: str
    description: str
    score: float | None


def synth(
    count: int,
    output: StrPath,
    *,
    seed: int = 0,
    metadata: StrPath | None = None,
    model: str | ModelSettings | None = None,
    annotator: str | ModelSettings | None = None,
    source: PageSource | None = None,
    variations: int | None = None,
    image_source: str | None = None,
    image_gpus: float = 0,
    cleaning: Cleaning = "all",
    repair: bool = False,
    renders: bool = True,
    ray: str | None = None,
    restart: bool = False,
) -> Summary:
    """Write a dataset of `count` rows to a path or fsspec address, or resume writing it.

    `metadata` is a table, or a folder of documents for `annotator` (default: `model`) to read;
    without it the labelled briefs are used. Pages come from `model`, from your own `source`, or
    from the designs, in `variations` of each. `cleaning="paper"` applies the paper's four rules
    alone. `repair` fits pages that would be rejected, and `renders` may turn screenshots off. `ray`
    is a cluster's address, or `local`. `restart` discards the folder's rows, but not its finished
    model calls.
    """
    require("synth", "filelock", "fsspec", "loky", "matplotlib", "pyarrow")
    model, annotator = (settings_of(named) if named else None for named in (model, annotator))
    seeds = shuffled(read_seeds(metadata), seed) if metadata is not None else []
    reads_documents = bool(seeds and seeds[0].origin)
    plan = Plan(
        count=count,
        seed=seed,
        variations=(_MODEL_VARIATIONS if model else 1) if variations is None else variations,
        seeds=seeds,
        model=model,
        annotator=annotator or (model if reads_documents else None),
        source=source,
        image_source=illustrating.checked_source(image_source),
        image_gpus=image_gpus,
        cleaning=cleaning,
        repair=repair,
        renders=renders,
    )
    _check(plan, reads_documents, ray)
    folder = Folder(output)
    with _alone_in(folder):
        stored = claim(folder, plan.settings(), restart=restart)
        if stored.summary:
            log.info(f"{folder} is already complete.")
            return msgspec.convert(stored.summary, Summary)
        folder.discard_unfinished()
        ledger = Ledger(folder, deduplicates=cleaning == "all")
        if ledger.kept < count:
            with _runner(plan, folder, ray) as run, _resumable():
                _fill(folder, plan, ledger, run)
        summary = replace(ledger.summary(), diversity=diversity(Dataset(folder.location)))
        write_card(folder, plan.settings(), summary)
        stored.finish(summary)
        folder.discard_unfinished()
    return summary


def _check(plan: Plan, reads_documents: bool, ray: str | None) -> None:
    if plan.count < 1 or plan.variations < 1:
        raise InputError("--count and --variations must be at least 1; raise them.")
    limits.enforce(plan.count, MAX_COUNT, "rows", "write several datasets with different seeds")
    limits.enforce(plan.variations, limits.MAX_VARIANTS, "variations", "ask for fewer")
    if plan.cleaning not in get_args(Cleaning):
        raise InputError(f"{plan.cleaning!r} is no set of cleaning rules; choose all or paper.")
    if plan.source and (plan.model or plan.seeds):
        raise InputError("A page source brings its own pages and metadata; give it alone.")
    if reads_documents and not plan.annotator:
        raise InputError("A folder of documents needs a vision model; add --model or --annotator.")
    if plan.annotator and not reads_documents:
        raise InputError("--annotator reads a folder of documents; name one with --metadata.")
    if plan.image_gpus and not (ray and plan.image_gpus > 0):
        raise InputError("--image-gpus asks Ray for a share of a GPU; add --ray, or leave it out.")
    if plan.model and (plan.model.mode != "html" or plan.model.best_of > 1):
        raise InputError("synth keeps each page as the model wrote it; drop --mode and --best-of.")
    for model in filter(None, (plan.model, plan.annotator)):
        if not (ray and model.is_local):
            open_model(model)  # a missing key or checkpoint is no fault of any one row


@contextmanager
def _alone_in(folder: Folder) -> Iterator[None]:
    from filelock import FileLock, Timeout

    name = hashlib.sha256(folder.address.encode()).hexdigest()[:20]
    try:
        with FileLock(cache_dir("locks") / name, blocking=False):
            yield
    except Timeout as error:
        raise InputError(f"Another run is writing to {folder}; wait for it, or stop it.") from error


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except (AnypageError, KeyboardInterrupt):
        log.info("\nStopping. Finished shards and model calls are kept; the same command resumes.")
        raise


def _runner(plan: Plan, folder: Folder, ray: str | None) -> AbstractContextManager[Runner]:
    stages = plan.stages(folder)
    return ray_runner(stages, ray) if ray else local_runner(stages, plan.count)


def _fill(folder: Folder, plan: Plan, ledger: Ledger, run: Runner) -> None:
    least, most = _SHARD_ROWS
    size = min(most, max(least, 10 * math.ceil(plan.count / 200)))
    total = math.ceil(plan.count / size)
    rejected: list[Attempt] = []
    kept = iter(track(_kept(plan, ledger, run, rejected), "rows", plan.count, ledger.kept))
    for number in range(ledger.shards, total):
        rejects = f"rejected/rejected-{number:04}-of-{total:04}.parquet"
        with write_shard(folder, number, total) as shard:
            try:
                for attempt in islice(kept, size):
                    assert attempt.entry is not None
                    shard.add(attempt.entry)
            finally:
                folder.remove(rejects)
                if rejected:
                    write_table(folder, rejects, list(map(_rejection, rejected)))
        ledger.commit()
        rejected.clear()
    next(kept, None)  # lets the progress bar reach its end


def _kept(plan: Plan, ledger: Ledger, run: Runner, rejected: list[Attempt]) -> Iterator[Attempt]:
    """The rows still to come. Attempts go in rounds, so no call is paid for that is not needed."""
    in_a_row = 0
    while missing := plan.count - ledger.kept:
        spare = missing // 50 if plan.is_free else 0
        numbers = range(ledger.attempted, ledger.attempted + min(missing + spare, _ROUND))
        for attempt in map(ledger.admit, run(plan.batches(numbers))):
            in_a_row = in_a_row + 1 if attempt.reasons else 0
            if attempt.reasons:
                rejected.append(attempt)
            else:
                yield attempt
            if in_a_row == _HOPELESS:
                raise _hopeless(plan, rejected[-_HOPELESS:])
            if ledger.kept == plan.count:
                return


def _hopeless(plan: Plan, rejected: Sequence[Attempt]) -> AnypageError:
    reason = Counter(next(iter(attempt.reasons)) for attempt in rejected).most_common(1)[0][0]
    example = next(attempt.reasons[reason] for attempt in rejected if reason in attempt.reasons)
    return (ModelError if plan.model else InputError)(
        f"{len(rejected)} pages in a row were rejected, most as {reason} ({example.rstrip('.')}); "
        "read rejected/ in the output, then change the settings and add --restart."
    )


def _rejection(attempt: Attempt) -> Rejection:
    return Rejection(
        idx=attempt.idx,
        reason=next(iter(attempt.reasons)),
        rules=tuple(attempt.reasons),
        detail="\n".join(attempt.reasons.values()),
        html=attempt.document.html if attempt.document else "",
        provenance=json.dumps(attempt.provenance | {"seed": attempt.seed}, ensure_ascii=False),
        **asdict(attempt.metadata),
    )
