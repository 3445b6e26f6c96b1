"""`fairseq-train` as a child process: it has the plugin loaded, and dies when its parent's pipe closes."""

import logging

from fairseq_cli.train import cli_main

from fairseq_ape.command import follow_parent

follow_parent()
logging.getLogger().setLevel(logging.INFO)  # Importing fairseq has switched on debugging.
cli_main()
