"""The GM screen: one HTML file that prints as a chart, and rolls in a browser.

Python words every answer here, with blanks where numbers will stand. The scripts in `static/`
throw the dice, fill in the blanks and draw the result.
"""
