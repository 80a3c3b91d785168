"""Words to a situation, and that and some dice to an answer. Nothing here reads or writes."""
