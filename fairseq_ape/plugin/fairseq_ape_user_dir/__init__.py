"""The value for `--user-dir`. fairseq skips a package that is imported already, and this one never is."""

import fairseq_ape.plugin  # noqa: F401
