"""Rolls a fumble: picks the row, follows its fallbacks, and makes its further rolls."""
