"""Finished model calls, kept in the destination so that none is paid for twice."""

import hashlib
import threading
from collections.abc import Sequence
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from anypage.core.errors import ModelError
from anypage.dataset.folder import Folder
from anypage.models import AnswerError, Message, ModelSettings, NoVisionError, Reply, open_model

CALLS = ".work/calls"
_PROBE = [Message("user", ("Reply with the word OK.",))]
_locks: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_locks_lock = threading.Lock()


def call_path(*key: object) -> str:
    """Where the answer to a call is kept. The key holds everything that decides the answer."""
    digest = hashlib.sha256(msgspec.json.encode(key)).hexdigest()
    return f"{CALLS}/{digest[:2]}/{digest[2:32]}"


def identity(model: ModelSettings) -> dict[str, object]:
    """The settings that decide a model's answers. A server may move, so its address is none."""
    names = ("model", "prompt_form", "temperature", "max_tokens")
    return {name: getattr(model, name) for name in names if getattr(model, name) is not None}


def ask(
    folder: Folder,
    model: ModelSettings,
    messages: Sequence[Message],
    seed: int,
    *,
    json: bool = False,
) -> Reply | ModelError:
    """The model's reply, from the journal if it is there.

    An error that belongs to this request is returned; a model that answers nothing raises.
    """
    path = call_path(identity(model), messages, seed)
    with _locks_lock:
        lock = _locks.setdefault(path, threading.Semaphore())
    with lock:
        if folder.exists(path):
            return msgspec.json.decode(folder.read(path), type=Reply)
        outcome = next(open_model(model).complete_each([messages], seed=seed, json=json))
        if isinstance(outcome, Reply):
            folder.write(path, msgspec.json.encode(outcome))
        elif isinstance(outcome, NoVisionError) or (
            not isinstance(outcome, AnswerError) and not _answers(model)
        ):
            raise outcome
        return outcome


def _answers(model: ModelSettings) -> bool:
    """Whether the model takes a trivial request: status codes do not tell whose fault a 500 is."""
    return isinstance(
        next(open_model(replace(model, max_tokens=16)).complete_each([_PROBE])), Reply
    )
