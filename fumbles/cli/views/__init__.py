"""Charts and odds, laid out as paragraphs and grids that fit the terminal."""
