"""The party and what fumbles leave behind: events, the state they add up to, and the store."""
