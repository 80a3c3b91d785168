"""Generated dice, text and tables for the property tests."""

import json
from itertools import pairwise

from hypothesis import strategies as st

from fumbles.dice.notation import parse_die

DICE = ["d2", "d6", "d20", "d100", "2d6", "3d4", "d66", "d3-2", "1d8+1d6-1", "d4-d4", "d066"]

MARKUP = ["|", "\\", "*", "**", "_", "`", "[", "]", "[[", "]]", "[[1d4]]", "[[Prone|prone]]", "<b>"]
SIGNS = ["<ally>", "&", "&amp;", '"', "'", "--", "#", ": ", "\n", " ", "  "]
LIKE_VALUES = ["no", "1-3", "ditto"]
NOT_ASCII = ["é", "火", "💀"]
LIKE_COMMANDS = ["@UUID[x]{y}", "[[/r 1d6]]", "2*1d4*3"]
PLAIN = ["A", "Slip", "you fall", "7"]
AWKWARD = MARKUP + SIGNS + LIKE_VALUES + NOT_ASCII + LIKE_COMMANDS + PLAIN

CONDITIONS = [[], ["x"], ["no-x"], ["y"], ["x", "no-y"]]


def is_visible(text):
    return any(char.isprintable() and not char.isspace() for char in text)


scraps = st.sampled_from(AWKWARD) | st.text(max_size=3)
texts = st.lists(scraps, min_size=1, max_size=6).map("".join).filter(is_visible)


@st.composite
def ranges(draw, die):
    """Ranges that cover `die` exactly."""
    totals = sorted(parse_die(die).ways())
    cuts = sorted(draw(st.sets(st.integers(1, len(totals) - 1), max_size=5)))
    edges = pairwise([0, *cuts, len(totals)])
    return [f"{totals[start]} to {totals[end - 1]}" for start, end in edges]


@st.composite
def text_tables(draw):
    """The source of a table whose rows hold awkward text."""
    die = draw(st.sampled_from(DICE))
    table = {"die": die, "rows": {span: draw(texts) for span in draw(ranges(die))}}
    return json.dumps(table, ensure_ascii=False)


@st.composite
def clauses(draw, fallbacks):
    """A clause that may have conditions, a kind, and one of `fallbacks`."""
    clause = {"if": draw(st.sampled_from(CONDITIONS)), "text": "Something."}
    if draw(st.booleans()):
        clause["kind"] = draw(st.sampled_from(["hurt", "prone"]))
    if fallbacks and draw(st.booleans()):
        clause["as"] = draw(st.sampled_from(fallbacks))
    return clause


@st.composite
def rule_tables(draw):
    """Tables with facts, kinds and fallbacks. A result falls back only on a later one."""
    ids = ["A", "B", "C", "D"]
    results = {}
    for index, name in enumerate(ids):
        later_ids = ids[index + 1 :]
        count = draw(st.integers(1, 3))
        results[name] = {"clauses": [draw(clauses(later_ids)) for _ in range(count)]}
    die = draw(st.sampled_from(DICE))
    return {
        "die": die,
        "inputs": {name: {"fact": name, "usual": draw(st.booleans())} for name in "xy"},
        "rows": {span: draw(st.sampled_from(ids)) for span in draw(ranges(die))},
        "results": results,
    }
