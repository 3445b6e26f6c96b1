"""`fairseq-train` as a child process: it has the plugin loaded, and dies when its parent's pipe closes."""

import logging
import os
import threading

from fairseq_cli.train import cli_main


def _follow_parent() -> None:
    os.read(0, 1)
    os._exit(1)


threading.Thread(target=_follow_parent, daemon=True).start()
logging.getLogger().setLevel(logging.INFO)  # Importing fairseq has switched on debugging.
cli_main()
