"""Content from sources that have structure of their own: Markdown, Word, PowerPoint and HTML.

Each source becomes a row of `Piece`s. `typed` and `implied` mark what was only typed by hand.
`documents` finds the head and the kind of page, `sections` what belongs under each heading,
`bodies` and `tables` the roles, and `lines` the fields of a line, which `peers` weighs against the
lines around it. Forms, letters, resumes and charts have a module each.
"""
