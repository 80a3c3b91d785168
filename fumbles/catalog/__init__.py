"""Finds the table that a name or a path stands for, and looks after the user's own folder."""
