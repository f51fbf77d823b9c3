"""The paper's three tasks, and revision, through a language model. See docs/models.md."""

from anypage.generation.tasks import generate, revise

__all__ = ["generate", "revise"]
