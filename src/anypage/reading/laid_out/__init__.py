"""Text that its writer has already laid out in lines, often under a request and above a name.

`lines` parts the page's lines from the talk, `roles` and `rows` say what each is, and `pages`
finds its head, slides and languages. From there it is read as Markdown is: whole lines, in order.
"""
