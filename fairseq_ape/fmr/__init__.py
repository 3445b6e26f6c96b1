"""The home of `python -m fairseq_ape.fmr`."""
