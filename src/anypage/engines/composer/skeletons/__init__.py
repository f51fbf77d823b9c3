"""Whole-page arrangements. Each is a function over roles, and knows nothing of categories."""

from anypage.engines.composer.skeletons import centred, layered, sided, stacked
from anypage.engines.composer.skeletons.registry import SKELETONS, Skeleton

__all__ = ["SKELETONS", "Skeleton", "centred", "layered", "sided", "stacked"]
