"""Tables and fights in other tools' formats, a module each. Users' text stays text in them all."""
