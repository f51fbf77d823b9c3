"""PowerPoint decks of native text boxes, shapes and pictures.

`tree` puts a Layout in painting order; `boxes`, `pictures` and `paragraphs` turn its elements
into the values of `scene`; `rasters` draws what has no native form; `drawingml` and `package`
write the file.
"""

from anypage.exporters.pptx.deck import to_pptx

__all__ = ["to_pptx"]
