"""What the page says in its own way, since nobody types a word there."""

from fumbles.marks import Text, joined
from fumbles.model.tables import CRIT, CRITICAL_HIT, Table
from fumbles.text import capitalised, sentence, uncapitalised
from fumbles.wording.charts import Selection
from fumbles.wording.phrases import RULED, fact_labels, occasion

WHAT_A_RULING_IS = "A ruling fills a gap that the rule’s author left. You are free to overrule it."
NOT_CONFIRMED = "The player rolled this, so no confirming roll was made."


def field_label(name: str) -> str:
    return capitalised(name.replace("-", " "))


def side_name(critical: bool) -> str:
    return capitalised(occasion([critical]))


def made_for(selection: Selection) -> str:
    """What the page was told when it was made, such as `Made for: armed, with a magic weapon`."""
    table, situation = selection.table, selection.situation
    choices = (CRITICAL_HIT if each == CRIT else each for each in situation.choices.values())
    facts = map(uncapitalised, fact_labels(table, situation.facts).values())
    amounts = (f"{field_label(name).lower()} {dice}" for name, dice in situation.amounts.items())
    told = joined(*choices, *facts, *amounts, between=", ")
    return told and f"Made for: {told}"


def assumption(table: Table, name: str) -> Text:
    """That a field holds the table's default, such as `Skill is d8 (ruling)`."""
    ruled = RULED if table.inputs[name].ruling_text else ""
    return joined(f"{field_label(name)} is {table.default_amounts[name]}", ruled)


def number_notes(table: Table) -> list[str]:
    """What the numbers that a formula can name stand for."""
    numbers = [each for each in table.inputs.values() if each.kind == "number" and each.about]
    meanings = (sentence(f"{field_label(each.name)}: {each.about}") for each in numbers)
    return [" ".join(meanings)] if numbers else []
