"""The paper's three tasks, and revision, through a language model. See docs/models.md."""

from anypage.engines.model.tasks import generate, revise

__all__ = ["generate", "revise"]
