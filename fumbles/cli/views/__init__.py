"""Data to lines of styled text. A view prints nothing; `screen` does."""
