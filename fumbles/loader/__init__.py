"""Turns nodes into a checked `Table`. Every format ends here, and only here is its text parsed.

`files` gives a file's text, `yaml_nodes` or a reader makes `nodes` of it, and `extending` adds what
it inherits. Then `tables.build_table` reads each part. A part's keys are listed where it is read,
each with its reader, and one `Checker` collects the problems of them all.
"""
