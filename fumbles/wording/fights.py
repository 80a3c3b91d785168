"""A fight as it stands, in words: who is there, and what they suffer."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from fumbles.fight.deeds import Due, Given, Rolled, Step
from fumbles.fight.effects import Lingering, totals_of
from fumbles.fight.people import PARTY, Bearer, Person
from fumbles.fight.state import Fight
from fumbles.marks import Aside, Command, Key, Notice, RolledValue, Text, Title, Totals, joined
from fumbles.model.effects import time_text
from fumbles.resolve.names import as_spoken, weapon_in
from fumbles.text import capitalised, distinct, short_title
from fumbles.wording.phrases import (
    Line,
    label_of,
    opening,
    or_saved,
    save_text,
    times,
    totals_text,
    until_text,
    verdict,
)

NO_FIGHT = "No fight is on. A roll with a name, such as who=Bran, starts one."

INDENT = "  "


def status(fight: Fight) -> list[Line]:
    """The round, the scene, everyone's effects with what ends them, and who is out."""
    suffered = list(sufferings(fight))
    if fight.round is None and not suffered:
        return [Line(NO_FIGHT)]
    if fight.round is None:
        return [Line(f"No fight is on. {lasting_heading(fight)}"), *suffered]
    heading = joined(Title(f"Round {fight.round}"), _scene(fight), between=" · ")
    lines = [Line(heading if suffered else heading + ": nobody has any effects."), *suffered]
    if fight.out:
        lines.append(Line(Aside(f"Out of the fight: {', '.join(fight.out)}.")))
    return lines


def summary(fight: Fight) -> str:
    """The fight in as few words as will do, for the prompt's bar."""
    parts = [f"round {fight.round}" if fight.round else "no fight", _scene(fight)]
    for person in fight.people:
        theirs = joined(*map(_in_brief, person.bearers), between=", ")
        if theirs and not person.is_out:
            parts.append(f"{person.name}: {theirs}")
    return joined(*parts, between=" · ")


def standing(person: Person, step: Step) -> Text:
    """What someone and their weapons suffer after `step`, on one line.

    What is new comes first, with how long it lasts. The rest is only named, after all of that.
    """
    # What a roll leaves or `keep` pins is new, even if it has only renewed the same.
    deed, last = step.deed, step.after.last_roll
    left: Collection[tuple[str, str]] = last.left if isinstance(deed, Rolled) and last else ()
    if isinstance(deed, Given) and deed.is_kept:
        left = [(name, deed.effect) for name in deed.names]
    fresh, older = [], []
    for bearer in person.bearers:
        name = bearer.full_name
        earlier = [each for each in step.before.bearer(name).shown if (name, each.name) not in left]
        new: list[str] = []
        old: list[str] = []
        for label, alike in grouped(bearer.shown).items():
            lifetimes = dict.fromkeys(_until(effect, person, step.after) for effect in alike)
            if all(effect in earlier for effect in alike):
                old.append(label)
            else:
                new.append(joined(label, Aside("(", joined(*lifetimes, between="; "), ")")))
        if bearer is not person and bearer.shown:
            (new or old).insert(0, _totals(bearer))
        fresh.append(joined(weapon_in(name), joined(*new, between=", ")) if new else "")
        older.append(joined(weapon_in(name), joined(*old, between=", ")) if old else "")
    rest = joined(*older, between=" · ")
    still = joined("still", rest) if rest and any(fresh) else rest
    return joined(_totals(person), *fresh, still, between=" · ")


def scene(fight: Fight) -> list[Line]:
    if not fight.scene:
        return [Line("There is no scene. Set one like this: " + Command("fight scene crowded"))]
    words = Key(" ".join(fight.scene))
    return [Line(Text("The scene is ", words, ", for everyone, until the fight ends."))]


def party(people: Sequence[Person]) -> list[Line]:
    """`people` by side, with neighbours who are alike on one line and their weapons below."""
    if not people:
        example = Command("party add Bran armed shield")
        return [Line("Nobody is in the party yet. Add someone like this: " + example)]
    lines = []
    sides = dict.fromkeys(person.side for person in people)
    for side in sorted(sides, key=lambda side: (side != PARTY, side is None)):
        lines.append(Line(Title(capitalised(side or "on no side"))))
        for _, alike in groupby((each for each in people if each.side == side), key=_likeness):
            for row in zip(*(person.bearers for person in alike), strict=True):
                names = Key(", ".join(each.full_name for each in row))
                lead = INDENT if isinstance(row[0], Person) else INDENT * 2
                lines.append(Line(joined(names, _words(row[0]), between=": "), lead))
    return lines


def sufferings(fight: Fight) -> Iterator[Line]:
    """Each person's and each weapon's effects."""
    for person in fight.people:
        for bearer in person.bearers:
            groups = grouped(bearer.shown)
            if groups:
                yield Line(joined(Key(as_spoken(bearer.full_name)), _totals(bearer), between="  "))
            for label, alike in groups.items():
                details = distinct(*(_details(effect, person, bearer, fight) for effect in alike))
                yield Line(Text(Title(label), "  ", joined(*details, between="; ")), INDENT)
                yield from (
                    Line(each.note, INDENT * 2) for each in alike if each.reminder and each.note
                )


def lasting_heading(fight: Fight) -> str:
    """What stands above the effects that are left between fights."""
    are_mended = all(each.until == "mended" for one in fight.affected for each in one.shown)
    return "Still to be mended:" if are_mended else "Still lasting:"


def due_text(due: Due) -> Text:
    """What an effect did this round, how its save went, or what to roll for want of a number."""
    text = due.text or Text()
    if due.save:
        total = Text("Save ", RolledValue(due.save.value), Aside(f" ({due.save.detail})"))
        ending = "It still holds from another cause." if due.stays else "That ends it."
        text = joined(total + verdict(due.save) + ".", Notice(ending) if due.save.passed else "")
    elif due.text is None and due.effect.save:
        text = Text(
            f"Save by hand with {save_text(due.effect.save.rule())}, and clear it on a success."
        )
    return _under_its_conditions(due.effect, text)


def called(effect: Lingering) -> str:
    """An effect's name, or a reminder's title. Where that is only its first words, it is quoted."""
    if effect.reminder and is_untitled(effect):
        return f'"{effect.reminder}"'
    return effect.reminder or effect.name


def is_untitled(effect: Lingering) -> bool:
    """Whether a reminder goes by its own first words."""
    return effect.reminder == short_title(None, effect.note or "")


def grouped(effects: Iterable[Lingering]) -> dict[str, list[Lingering]]:
    """`effects` by what they are called: `bleeding ×2`, or `disarmed?` if that may not hold."""
    groups: dict[str, list[Lingering]] = {}
    for effect in effects:
        name = f"{called(effect)} vs {effect.target}" if effect.target else called(effect)
        groups.setdefault(f"{name}?" if effect.conditions else name, []).append(effect)
    return {name + times(_count(alike)): alike for name, alike in groups.items()}


def _count(alike: Iterable[Lingering]) -> int:
    """The height of a stack, or how many rows' reminders share a title."""
    return sum(effect.height for effect in alike if effect.stacks or effect.reminder)


def _under_its_conditions(effect: Lingering, text: str) -> Text:
    return joined(opening(label_of(effect.conditions, effect.labels)), text)


def _until(effect: Lingering, person: Person, fight: Fight) -> Text:
    if effect.minutes is not None:
        return or_saved(f"for {time_text(effect.minutes)}", effect)
    if effect.reminder and effect.fades:
        is_now = effect.fresh_through == fight.round
        return Text("fades after ", "this round" if is_now else f"round {effect.fresh_through}")
    if effect.until not in ("rounds", "next-round"):
        return until_text(effect, person.name)
    if effect.last_round == fight.round:
        return or_saved("until the end of this round", effect)
    return or_saved(f"through round {effect.last_round}", effect)


def _details(effect: Lingering, person: Person, bearer: Bearer, fight: Fight) -> Text:
    text = joined(totals_text(effect.totals), _until(effect, person, fight), between=", ")
    if effect.save:
        text = joined(text, Aside(f"({save_text(effect.save.rule(person.words + bearer.words))})"))
    if effect.note and not effect.reminder:
        text = joined(text, Aside("(", effect.note, ")"))
    elif effect.each_round:
        text = joined(text, Aside("(each round: ", effect.each_round, ")"))
    return _under_its_conditions(effect, text)


def _in_brief(bearer: Bearer) -> str:
    names, totals = ", ".join(grouped(bearer.shown)), _totals(bearer)
    return names and joined(weapon_in(bearer.full_name), names, totals and f"({totals})")


def _scene(fight: Fight) -> str:
    return f"scene {' '.join(fight.scene)}" if fight.scene else ""


def _totals(bearer: Bearer) -> Text:
    return Totals(totals_text(totals_of(bearer.shown)))


def _likeness(person: Person) -> object:
    """What two people must have in common to share a line."""
    return _words(person), [(weapon.name, _words(weapon)) for weapon in person.weapons]


def _words(bearer: Bearer) -> Text:
    words = []
    for word in bearer.words:
        words.append(word)
        kind = bearer.only_for.get(word, ())
        if not set(kind).issubset(bearer.words):
            words.append(Aside(f"(for {' '.join(kind)} attacks)"))
    if isinstance(bearer, Person) and bearer.is_out:
        words.append(Aside("(out of the fight)"))
    return joined(*words)
