"""The library, which is the application. A command calls it, and draws what comes back.

`library.py` has every public name. The command line imports only the module that it needs.
"""
