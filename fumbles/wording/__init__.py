"""Tables, answers and fights as sentences with marks and no styling, for every kind of output."""
