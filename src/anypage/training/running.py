"""The public entry to every stage."""

import os
from collections.abc import Callable
from importlib import import_module

import msgspec

from anypage.core.errors import InputError
from anypage.training.runs import Summary
from anypage.training.settings import STAGES, Stage

_MODULES = {
    "demo": "demo.experiment",
    "export": "exports.running",
    "mine": "mining",
    "reader": "reader.running",
}


def train(stage: str, **options: object) -> Summary:
    """Run `sft`, `mine`, `harl`, `export`, `demo` or `reader`, and return what it did.

    The options are the command's, as `anypage.training.settings` lists them. Called again with
    the same options, a stage resumes, or returns at once if it had finished.
    """
    settings = _settings(stage, options)
    module = import_module(f"anypage.training.{_MODULES.get(stage, stage)}")
    run: Callable[[Stage], Summary] = module.run
    return run(settings)


def _settings(stage: str, options: dict[str, object]) -> Stage:
    if stage not in STAGES:
        raise InputError(f"{stage!r} is not a stage; choose from {', '.join(STAGES)}.")
    values = {name: _plain(value) for name, value in options.items()}
    if isinstance(values.get("examples"), str):
        values["examples"] = [values["examples"]]
    if stage in ("sft", "export") and isinstance(values.get("task"), str):
        values["task"] = [values["task"]]
    try:
        return msgspec.convert(values, STAGES[stage])
    except msgspec.ValidationError as error:
        reason, _, field = str(error).partition(" - at `$.")
        subject = "--" + field.rstrip("`").replace("_", "-") if field else "An option"
        raise InputError(
            f"{subject} is not valid: {reason}; see `anypage train {stage} --help`."
        ) from error


def _plain(value: object) -> object:
    """The value with its paths as strings."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
