"""Text that its writer has already laid out in lines, often under a request and above a name.

`talk` and `asides` part the page's lines from the rest, `roles` and `rows` say what each line is,
and `pages` finds the head, slides and languages. From there it is read as Markdown is.
"""
