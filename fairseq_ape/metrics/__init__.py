"""TER with its alignment, WER, BLEU, APE precision and the paired bootstrap."""
