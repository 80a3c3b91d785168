"""Dice and ranges: reading them, counting the ways that they can fall, and rolling them."""
