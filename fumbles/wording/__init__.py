"""Tables, answers and fights as sentences, for the terminal, the page and the exports alike.

The texts have typed marks, and no styling.
"""

from fumbles.wording.phrases import Line

__all__ = ["Line"]
