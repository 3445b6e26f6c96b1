"""Training data: artificial triplets, and the binary folders that fairseq reads."""
