"""Words the links and commands in a Foundry result as a player would see them, with the dice live.

`enrichers` finds them in the text. `rolls` words those that roll dice, and `checks` the saves and
checks of the dnd5e and Pathfinder systems.
"""

from fumbles.readers.foundry_text.enrichers import link_to, worded
from fumbles.readers.foundry_text.rolls import our_formula

__all__ = ["link_to", "our_formula", "worded"]
