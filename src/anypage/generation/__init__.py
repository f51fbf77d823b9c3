"""The paper's three tasks, and revision, through a language model. See docs/models.md."""

from anypage.generation.revising import revise
from anypage.generation.tasks import generate

__all__ = ["generate", "revise"]
