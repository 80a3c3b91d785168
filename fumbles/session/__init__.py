"""What a game master does, with no terminal in it: for the commands, the prompt and the library.

To follow a roll from its words to its record, start at `rolling.roll`.
"""
