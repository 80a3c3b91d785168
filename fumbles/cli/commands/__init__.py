"""The commands, which each parse their arguments, call down, and show what comes back."""
