"""What is known for a roll, as layers in the manual's order.

What is typed beats the scene, which beats an effect, which beats what is remembered, which beats
the table's defaults. What a chosen column assumes ranks with the words that chose it, but always
beats an effect. The words are laid here, and `attack.py` weighs the effects against them.
"""

from collections.abc import Iterable, Mapping

from fumbles.model.effects import Facts
from fumbles.model.tables import Table
from fumbles.resolve.situation import Layer, Memory, Situation, assumed_by_all, matching_columns
from fumbles.resolve.words import read_remembered


def laid_under(
    table: Table, said: Situation, scene: Situation, *lower: tuple[Layer, Situation]
) -> Memory:
    """All that is known, from the `lower` layers up through the scene to what was `said`."""
    typed = Situation(facts=said_by_the_column(table, said.choices)).also(said)
    layers: list[tuple[Layer, Situation]] = [*lower, ("scene", scene), ("said", typed)]
    known = Situation()
    sources: dict[str, Layer] = {}
    for source, layer in layers:
        known = known.also(layer)
        sources |= dict.fromkeys(layer.inputs_given, source)
    return Memory(known, sources)


def in_the_scene(table: Table, said: Situation, words: Iterable[str]) -> Situation:
    """A roll with no name, of which only the scene's `words` are known."""
    scene = read_remembered(table, words)
    return said if scene == Situation() else said._replace(memory=laid_under(table, said, scene))


def said_by_the_column(table: Table, choices: Mapping[str, str]) -> Facts:
    """What choosing a column says of the attack, as against what the table merely assumes.

    To choose an armed column says that there is a weapon. But what all columns assume is only the
    table's default, and so is what its default column assumes where no other says the opposite.
    """
    if not choices:
        return {}
    assumed = assumed_by_all(matching_columns(table, choices))
    everywhere = assumed_by_all(table.columns)
    said = {name: holds for name, holds in assumed.items() if name not in everywhere}
    if not table.are_defaults(choices):
        return said
    anywhere = {each for column in table.columns for each in column.assume.items()}
    return {name: holds for name, holds in said.items() if (name, not holds) in anywhere}
