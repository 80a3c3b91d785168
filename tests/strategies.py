"""Generated dice, text and tables for the property tests."""

import json

from hypothesis import strategies as st

from fumbles.dice.notation import parse_die

DICE = ["d2", "d6", "d20", "d100", "2d6", "3d4", "d66", "d3-2", "1d8+1d6-1", "d4-d4", "d066"]
AWKWARD = [
    *("|", "\\", "*", "**", "_", "`", "[", "]", "[[", "]]", "[[1d4]]", "[[Prone|prone]]", "<b>"),
    *("<ally>", "&", "&amp;", '"', "'", "--", "#", ": ", "\n", " ", "  ", "no", "1-3", "ditto"),
    *("é", "火", "💀", "@UUID[x]{y}", "[[/r 1d6]]", "2*1d4*3", "A", "Slip", "you fall", "7"),
]

texts = (
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), min_size=1, max_size=6)
    .map("".join)
    .filter(lambda text: any(char.isprintable() and not char.isspace() for char in text))
)


@st.composite
def ranges(draw, die):
    """Ranges that cover `die` exactly."""
    totals = sorted(parse_die(die).ways())
    cuts = sorted(draw(st.sets(st.integers(1, len(totals) - 1), max_size=5)))
    edges = zip([0, *cuts], [*cuts, len(totals)], strict=True)
    return [f"{totals[start]} to {totals[end - 1]}" for start, end in edges]


@st.composite
def text_tables(draw):
    die = draw(st.sampled_from(DICE))
    table = {"die": die, "rows": {span: draw(texts) for span in draw(ranges(die))}}
    return json.dumps(table, ensure_ascii=False)


@st.composite
def rule_tables(draw):
    """Tables with facts, kinds and fallbacks. A result falls back only on a later one."""
    ids = ["A", "B", "C", "D"]
    conditions = st.sampled_from([[], ["x"], ["no-x"], ["y"], ["x", "no-y"]])
    results = {}
    for index, name in enumerate(ids):
        clauses = []
        for _ in range(draw(st.integers(1, 3))):
            clause = {"if": draw(conditions), "text": "Something."}
            if draw(st.booleans()):
                clause["kind"] = draw(st.sampled_from(["hurt", "prone"]))
            if ids[index + 1 :] and draw(st.booleans()):
                clause["as"] = draw(st.sampled_from(ids[index + 1 :]))
            clauses.append(clause)
        results[name] = {"clauses": clauses}
    die = draw(st.sampled_from(DICE))
    return {
        "die": die,
        "inputs": {name: {"fact": name, "usual": draw(st.booleans())} for name in "xy"},
        "rows": {span: draw(st.sampled_from(ids)) for span in draw(ranges(die))},
        "results": results,
    }
