"""Running stages on Ray Data."""

import logging
import os
import pickle
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from anypage.core.errors import AnypageError, InputError
from anypage.core.extras import require
from anypage.synthesis.attempts import Attempt, Stage, advance
from anypage.synthesis.local import Batch, Runner, fuse

LOCAL = "local"
_NO_REPORTS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_USAGE_DISABLED": "1",
    "RAY_DATA_USAGE_CLUSTER_METRICS_DISABLED": "1",
}
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# A stage that waits on a model needs next to no core; asking for none would lift Ray's own limits.
_WAITING_CPUS = 0.05


@contextmanager
def ray_runner(stages: Sequence[Stage], address: str) -> Iterator[Runner]:
    """A runner on the cluster at `address`, or on a private one if that is `local`."""
    require("ray", "ray")
    with _connected(address) as variables:
        import ray

        gpus = max(stage.gpus for stage in stages)
        if address == LOCAL and gpus > ray.cluster_resources().get("GPU", 0):
            raise InputError(f"This machine lacks {gpus:g} GPU; leave --image-gpus out.")
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)

        def run(batches: Iterable[Batch]) -> Iterator[Attempt]:
            rows = [{"batch": pickle.dumps(batch)} for batch in batches]
            data = ray.data.from_items(rows, override_num_blocks=len(rows))
            for group in fuse(stages):
                data = _mapped(data, group, variables)
            for block in data.iter_batches(batch_size=None, batch_format="pyarrow"):
                for packed in block["batch"].to_pylist():
                    if isinstance(outcome := pickle.loads(packed), AnypageError):
                        raise outcome
                    yield from outcome

        yield run


class _Step:
    """Advances pickled batches. An error that stops the run travels on in their place."""

    def __init__(self, stages: Sequence[Stage], variables: Mapping[str, str]) -> None:
        self._stages, self._variables = stages, variables

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        os.environ.update(self._variables)
        outcome = pickle.loads(row["batch"])
        if not isinstance(outcome, AnypageError):
            try:
                outcome = advance(self._stages, outcome)
            except AnypageError as error:
                outcome = error
        return {"batch": pickle.dumps(outcome)}


def _mapped(data: Any, group: Sequence[Stage], variables: Mapping[str, str]) -> Any:
    from ray.data import ActorPoolStrategy, TaskPoolStrategy

    limit, gpus = group[0].limit, group[0].gpus
    arguments = (group, {**variables, "ANYPAGE_WORKERS": "1"})
    if gpus:
        # Actors keep the image model loaded, and grow in number with the cluster's GPUs.
        pool = ActorPoolStrategy(min_size=1)
        return data.map(
            _Step, fn_constructor_args=arguments, compute=pool, num_gpus=gpus, num_cpus=0
        )
    step = _Step(*arguments)
    cpus = _WAITING_CPUS if limit else 1
    return data.map(step.__call__, compute=TaskPoolStrategy(size=limit), num_cpus=cpus)


@contextmanager
def _connected(address: str) -> Iterator[dict[str, str]]:
    """Connect unless the program already has. Yields the variables that tasks must restore."""
    with ExitStack() as stack:
        stack.enter_context(_environment(_NO_REPORTS))
        if "ray" in sys.modules and sys.modules["ray"].is_initialized():
            yield {}
            return
        own_home = {"HOME": str(Path.home())} if address == LOCAL else {}
        if address == LOCAL:
            stack.enter_context(_environment(_LOOPBACK_ONLY))
            _start_privately(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        else:
            _join(address)
        stack.callback(sys.modules["ray"].shutdown)
        yield own_home


def _start_privately(home: Path) -> None:
    """Start Ray on the loopback interface, so that it contacts nothing outside.

    Even with its reports off, Ray asks cloud metadata addresses where it is running, unless its
    home directory has a cluster configuration.
    """
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    with _environment({"HOME": str(home)}):
        import ray
        from ray._private.ray_constants import ENABLE_RAY_CLUSTER

        if ENABLE_RAY_CLUSTER:
            raise InputError(
                "Ray was imported before anypage could confine it to this machine; "
                "call ray.init() yourself first, or do not import it."
            )
        ray.init(LOCAL, include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)


def _join(address: str) -> None:
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"No Ray cluster answers at {address}; check --ray.") from error


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
