"""Tables and answers as sentences. The terminal, the page and the exports all use them."""
