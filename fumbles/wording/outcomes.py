"""One outcome as sentences: its text, and whatever was rolled or left behind beside that."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fumbles.answer.fumble import Outcome, RolledEffect, Unrolled
from fumbles.answer.rolls import Roll
from fumbles.marks import Aside, Name, RolledValue, Text, agreeing, joined, marks_of, parts_in
from fumbles.text import capitalised, sentence
from fumbles.wording import effects, phrases, saves

# Where the words that go with a rolled number end: "9 damage", "17 to hit".
_END_OF_A_PHRASE = r" and | or | \(|\n|[.,;:!?] "
_FINAL_STOP = r"[.,;:!?]$"
# Labels that are dice: any such as `1d4 rounds` or `3d`, and those like `d20` that take no capital.
_STARTS_WITH_DICE = r"\d*[^\W\d][\d%]|\d+[dD](?![^\Wx])"
_STARTS_WITH_A_DIE = r"d[0-9%]"
_BEFORE_A_WORD = r" [^\W\d]{2}"


def for_the_log(outcome: Outcome) -> Text:
    """One outcome on its own, as a log keeps it."""
    text = sentences_for(outcome, title_so_far=outcome.title)
    if not text:
        return text
    return joined(phrases.opening("", outcome.ruling), text)


def sentences_for(outcome: Outcome, title_so_far: str | None) -> Text:
    """All that there is to say of `outcome`, with its title unless that was just said."""
    notes = [_note(effect) for effect in outcome.effects]
    rolls = [roll for roll in outcome.telling.beside if not _notes_cover(notes, roll)]
    text = phrases.beyond_title(outcome.telling.text, outcome.title)
    own_effects = [effect for effect in outcome.effects if not effect.inferred]
    if text and (rolls or own_effects or outcome.telling.durations):
        text = sentence(text)

    sentences = []
    if outcome.title != title_so_far:
        sentences.append(phrases.as_title(outcome.title))
    sentences.append(_with_origins(text))
    sentences += _roll_sentences(rolls, outcome.text)
    sentences += map(_unrolled_sentence, outcome.telling.unrolled)
    if outcome.effects and not own_effects:
        sentences.append(_durations_sentence(outcome.telling.durations))
    sentences += (_effect_sentences(effect, outcome) for effect in own_effects)
    return joined(*sentences, *notes)


# The text.


def _with_origins(text: str) -> Text:
    """`text` with the dice after each number that they gave: `9 damage (d8+3)`."""
    parts = parts_in(text)
    pieces: list[str] = []
    waiting = Text()
    for number, part in enumerate(parts, start=1):
        if isinstance(part, RolledValue):
            pieces += [waiting, part]
            waiting = _detail(part.origin, value=part)
            continue
        end = None
        if waiting:
            end = _end_of_phrase(part, is_last=number == len(parts))
        if end is None:
            pieces.append(part)
        else:
            pieces += [part[:end], waiting, part[end:]]
            waiting = Text()
    return Text(*pieces, waiting)


def _end_of_phrase(part: str, is_last: bool) -> int | None:
    if isinstance(part, Text):
        return None
    end = re.search(_END_OF_A_PHRASE, part)
    if end is None and is_last:
        end = re.search(_FINAL_STOP, part)
    if end is None:
        return None
    return end.start()


def _detail(detail: str, value: int | str) -> Text:
    """How `value` came about, in brackets, unless that only says it again."""
    if not detail or detail == str(value):
        return Text()
    return Aside(" (", detail, ")")


# The rolls that the text does not hold.


def _roll_sentences(rolls: Sequence[Roll], text: str) -> list[Text]:
    written = [roll for roll in rolls if _is_written_in(text, roll)]
    others = [roll for roll in rolls if roll not in written]
    return [_rolled_sentence(written), *map(_roll_sentence, others)]


def _rolled_sentence(rolls: Sequence[Roll]) -> Text:
    if not rolls:
        return Text()
    return Text("Rolled: ", joined(*map(_amount, rolls), between=", "), ".")


def _is_written_in(text: str, roll: Roll) -> bool:
    """Whether `roll` is for dice that the text has in so many words, such as `1d4 rounds`."""
    if roll.against or roll.label not in text:
        return False
    return re.match(_STARTS_WITH_DICE, roll.label) is not None


def _amount(roll: Roll) -> Text:
    """A roll that is labelled `1d4 rounds`, as `3 rounds (1d4)`."""
    dice = roll.label
    word = re.search(_BEFORE_A_WORD, roll.label)
    if word:
        dice = roll.label[: word.start()]
    unit = roll.label.removeprefix(dice)
    return agreeing([RolledValue(roll.value), unit, _detail(dice, roll.value)])


def _roll_sentence(roll: Roll) -> Text:
    label = roll.label
    if not re.match(_STARTS_WITH_A_DIE, label):
        label = capitalised(label)
    value = Text(RolledValue(roll.value), _detail(roll.detail, roll.value))
    return Text(f"{label}: ", value, saves.verdict(roll), ".")


def _unrolled_sentence(unrolled: Unrolled) -> Text:
    if unrolled.label in unrolled.formula:
        return Text(f"Roll {unrolled.formula}.")
    return Text(f"{capitalised(unrolled.label)}: roll {unrolled.formula}.")


# The effects.


def _note(effect: RolledEffect) -> Text:
    """An effect's note is told only where something was rolled for it."""
    if effect.note and not effect.inferred and any(marks_of(RolledValue, effect.note)):
        return phrases.as_sentence(effect.note)
    return Text()


def _notes_cover(notes: Sequence[str], roll: Roll) -> bool:
    """Whether one of the `notes` has all that there is to say of `roll`."""
    values = map(str, marks_of(RolledValue, Text(*notes)))
    return not roll.detail and str(roll.value) in values


def _durations_sentence(rolls: Sequence[Roll]) -> Text:
    """The text has told of its own effects, but has not rolled how long they last."""
    return _rolled_sentence([replace(each, label=f"{each.detail} {each.label}") for each in rolls])


def _effect_sentences(effect: RolledEffect, outcome: Outcome) -> Text:
    each_round = effects.each_round_sentence(effect.each_round)
    if _text_covers(outcome, effect):
        return each_round
    length = effect.rounds if effect.lasts is None else effect.lasts
    whole = effects.effect_sentence(effect, str(length), Name(effect.person or ""))
    return joined(whole, each_round)


def _text_covers(outcome: Outcome, effect: RolledEffect) -> bool:
    if outcome.telling.durations:
        # Whatever the text says of a duration, it does not have the one that was rolled.
        has_a_rolled_ending = any(marks_of(RolledValue, effect.ends_when or ""))
        return not (effects.must_say_how_long(effect) or has_a_rolled_ending)
    return effects.is_told_in(outcome.text, effect)
