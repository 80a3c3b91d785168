"""The party and its effects: events, their fold, the rules of each step, and the store."""
