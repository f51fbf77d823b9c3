"""Whole-page arrangements. Each is a function over roles, and knows nothing of categories."""

from anypage.composer.skeletons import centred, documents, layered, posters, sided, strips
from anypage.composer.skeletons.registry import SKELETONS

# Importing a module registers its skeletons.
__all__ = ["SKELETONS", "centred", "documents", "layered", "posters", "sided", "strips"]
