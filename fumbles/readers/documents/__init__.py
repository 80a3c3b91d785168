"""What the sources for Markdown, plain text and HTML share: the way from a document to grids.

Each of them cuts its file into headings, `lines` and tables. `outline` sorts those into sections,
`neighbours` and `numbering` find the rows of each numbered list, and `lists` makes grids of lists
of all kinds.
"""
