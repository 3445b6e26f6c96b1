"""Fuzzy-match repair: mend a translation memory's nearest match so that it fits a new source."""
