"""A table's exact odds. Nothing is sampled.

`odds` puts them together. The chance of a fumble and of each result comes from `rolls`. That of
each kind of harm comes from `kinds`, which follows results through their saves and their `chains`.
"""
