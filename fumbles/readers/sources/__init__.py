"""The kinds of file that tables come in.

Each source is a module with one function, `read(file: File) -> Contents`, which turns the file
into grids of cells and never decides which cell is what. `registry` says which source reads which
file. `keyed`, for JSON and YAML, hands each document on to `foundry` or `plain_data`.
"""
