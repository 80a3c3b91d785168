"""Knows a program's source, whose lines would otherwise be read as one result each."""

import re

_CHARACTERS_SAMPLED = 20_000
_ENDS_OF_CODE = tuple("{}[](;,")
# `names = [`, `"name": {`, `export default [` or `function name() {`, but not `1 = [[1d4]] rats`.
_OPENS_A_BLOCK = r"""(?m)(?:=>?|["']:|default|return|^) {0,9}[\[{(](?:$|[\[{ ]{0,9}["'])|\) ?\{$"""


def looks_like_code(text: str) -> bool:
    """Whether most lines end as statements do, and one of them opens a list or a block."""
    lines = [line.strip() for line in text[:_CHARACTERS_SAMPLED].split("\n") if line.strip()]
    ending_as_code = sum(line.endswith(_ENDS_OF_CODE) for line in lines)
    if ending_as_code * 2 < len(lines):
        return False
    return re.search(_OPENS_A_BLOCK, "\n".join(lines)) is not None
