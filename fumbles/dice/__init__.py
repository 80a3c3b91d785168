"""This package reads dice and ranges, counts the ways that dice can fall, and rolls them."""

from fumbles.dice.dice import D66, D66_FACES, Dice, one_die

__all__ = ["D66", "D66_FACES", "Dice", "one_die"]
