"""Designed, editable documents that never overflow. Each command is a function of the same name.

Names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anypage.core.canvas import Canvas as Canvas
    from anypage.core.content import Content as Content
    from anypage.core.errors import AnypageError as AnypageError
    from anypage.core.errors import BrowserError as BrowserError
    from anypage.core.errors import InputError as InputError
    from anypage.core.errors import ModelError as ModelError
    from anypage.core.fault import Fault as Fault
    from anypage.evaluation.running import evaluate
    from anypage.evaluation.scoring import score as score
    from anypage.models import ModelSettings as ModelSettings
    from anypage.pipeline.checking import check as check
    from anypage.pipeline.creating import compose as compose
    from anypage.pipeline.creating import derender as derender
    from anypage.pipeline.creating import make as make
    from anypage.pipeline.editing import export as export
    from anypage.pipeline.editing import fit as fit
    from anypage.pipeline.editing import resize as resize
    from anypage.pipeline.editing import revise as revise
    from anypage.pipeline.filling import fill as fill
    from anypage.pipeline.listing import catalog as catalog
    from anypage.pipeline.restyling import restyle as restyle
    from anypage.pipeline.result import Result as Result
    from anypage.pipeline.sources import read as read
    from anypage.server.assistants import mcp as mcp
    from anypage.server.serving import serve as serve
    from anypage.synthesis.running import synth as synth
    from anypage.training.running import train as train

    eval = evaluate

_HOMES = {
    "AnypageError": "core.errors",
    "BrowserError": "core.errors",
    "Canvas": "core.canvas",
    "Content": "core.content",
    "Fault": "core.fault",
    "InputError": "core.errors",
    "ModelError": "core.errors",
    "ModelSettings": "models",
    "Result": "pipeline.result",
    "catalog": "pipeline.listing",
    "check": "pipeline.checking",
    "compose": "pipeline.creating",
    "derender": "pipeline.creating",
    "eval": "evaluation.running",
    "export": "pipeline.editing",
    "fill": "pipeline.filling",
    "fit": "pipeline.editing",
    "make": "pipeline.creating",
    "mcp": "server.assistants",
    "read": "pipeline.sources",
    "resize": "pipeline.editing",
    "restyle": "pipeline.restyling",
    "revise": "pipeline.editing",
    "score": "evaluation.scoring",
    "serve": "server.serving",
    "synth": "synthesis.running",
    "train": "training.running",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'anypage' has no attribute {name!r}")
    module = import_module(f"anypage.{_HOMES[name]}")
    return getattr(module, "evaluate" if name == "eval" else name)


def __dir__() -> list[str]:
    return list(_HOMES)
