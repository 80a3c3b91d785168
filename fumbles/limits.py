"""Every size that fumble refuses to go past, so that no file or command can hang it."""

MIB = 1024 * 1024

# A file

FILE_BYTES = 16 * MIB
"""Bytes in a table's file."""

UNPACKED_BYTES = 64 * MIB
"""Bytes in a workbook or a Word document once it is unzipped."""

PLACES = 150_000
"""Cells in a file of another format, counting blank and merged ones. A line of text is two."""

TAGS = 1_500_000
"""Tags in a web page or a workbook. Those of a workbook with formulas count twice."""

WORD_TAGS = 500_000
"""Tags in a Word document."""

MARKUP_IN_CELLS = 60_000
"""Tags and the like that were pasted into a sheet's cells, or that a Foundry table has."""

MARKDOWN_SIGNS = 500_000
"""Lines, and signs that may be markup, in Markdown or plain text."""

YAML_NODES = 1_000_000
"""Texts, lists and mappings in a YAML file. An alias counts as all that it stands for."""

JSON_NODES = 2_000_000
"""Values, lists and objects in a JSON file."""

NESTING = 32
"""Levels of lists or mappings inside each other, and of brackets in dice."""

PROBLEMS = 100
"""Problems that are reported for one file, before the rest of it is left unread."""

# A table

ROWS = 100_000
"""Rows in one chart."""

CELLS = 500_000
"""Cells that hold a result, over all of a table's charts."""

CELLS_UNDERSTOOD = 20_000
"""Cells in a table whose words are all read, for its odds or an import. A roll reads only one."""

PLAIN_ROW = 1000
"""Characters of a row with no keys that may leave a named effect, and that a reminder keeps."""

COMBINATIONS = 10_000
"""Columns in a table, and combinations of its choices."""

FALLBACKS = 100
"""Fallbacks, written `as`, that are followed from one result."""

EXTENDS = 20
"""Tables that one table inherits from, each through the `extends` of the one before."""

# A dice expression

DICE = 100
"""Dice in one expression."""

TOTALS = 100_000
"""Totals that one expression can span, and tries at rolling one that is not skipped."""

OPERATIONS = 20
"""Steps of arithmetic in one expression, beyond a plain sum of dice and a number."""

KEPT_DICE = 10
"""Dice that the highest or lowest are kept from, such as the four of `4d6kh3`."""

KEPT_SIDES = 100
"""Sides on a die that is kept from."""

SUMS = 1_000_000
"""Additions that it takes to count the ways of rolling an expression's parts."""

# A roll, and a fight

CHAINED_ROLLS = 100
"""Further rolls that one fumble leads to, again on its own chart or on a subtable."""

MODIFIER = 1_000_000
"""The size of a typed modifier, on either side of zero."""

COUNT = 100_000
"""Rolls that one command makes."""

GROUP = 100
"""People who are added to the party at once, as a numbered group."""

ROUNDS_OF_AN_EFFECT = 10_000
"""Rounds for which an effect can be given by hand."""

WAYS_ON_A_PAGE = 128
"""Ways that one result can go on the GM screen. Past them, it is shown as the chart has it."""

# The odds

ATTACKS = 10_000
"""Attacks times rounds that the odds are worked out for."""

LOOPING_CHARTS = 20
"""Charts that roll on each other in a loop."""

ITERATIONS = 20_000
"""Rolls that a chain is followed for, where "roll twice" can go on for ever."""

COURSES = 4_096
"""Ways that the saves of one result can go."""

EXACT_DIGITS = 1_000
"""Digits in the denominator of an exact chance. Past them, the chance is given as a decimal."""
