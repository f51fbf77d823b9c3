"""A measured page as the browser painted it, for slides and for the flat format.

`tree` gives its boxes in painting order, each with its transform, opacity and clips (`boxes`,
`outlines`); `css` reads their computed values; `scene` holds the plain values that draw them.
"""
