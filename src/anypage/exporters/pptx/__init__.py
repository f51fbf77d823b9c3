"""PowerPoint decks of native text, tables, charts, shapes and pictures.

`slide` walks a painted page; `shapes`, `pictures`, `text_boxes`, `tables` and `graphs` turn its
boxes into the items of a scene; `rasters` draws what has no native form; `master` finds what the
slides share; `package`, `shape_tree` and `drawingml` write the file.
"""

from anypage.exporters.pptx.deck import to_pptx

__all__ = ["to_pptx"]
