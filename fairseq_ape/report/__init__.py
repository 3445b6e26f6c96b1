"""Results for people: a word diff in the terminal, and a page for the browser."""
