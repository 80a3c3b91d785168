"""The party and the fight as plain state, each step as a change to it, and the store.

Start at `state.py`. To follow a roll, read `rolls.py`, and for `but`, `corrections.py`.
"""
