"""What is derived from a memory's entries: words, alignments, counts and the search for matches."""
