"""The neutral grid that every text format becomes, and the one reading of it as a table.

`cells` defines it, `blocks` finds the tables in it, `layout` and `parts` tell its columns
apart, `die` settles the die, and `drafting` hands the result to the loader.
"""
