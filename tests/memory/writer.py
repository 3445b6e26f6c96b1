"""Confirm entries, and print each source once it is acknowledged: writer.py MEMORY NAME COUNT [KILLS]."""

import os
import random
import signal
import sys
import time

from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.journal import Journal
from fairseq_ape.memory.store import Store

MAX_LIFE_SECONDS = 0.08


def confirm(path, name, count):
    journal = Journal(Store.open(path))
    for number in range(count):
        source = f"{name}x{number}"
        journal.append(Entry(source, source.upper(), mt=source))
        os.write(1, f"{source}\n".encode())


def confirm_and_get_killed(path, name, count, kills):
    """Forking spares each victim Python's start, so that the kills fall in its work."""
    draw = random.Random(0)
    for life in range(kills):
        if not (victim := os.fork()):
            confirm(path, f"{name}{life}", count)
            os._exit(1)
        time.sleep(draw.uniform(0, MAX_LIFE_SECONDS))
        os.kill(victim, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1]) == -signal.SIGKILL


if __name__ == "__main__":
    path, name, count, *kills = sys.argv[1:]
    try:
        if kills:
            confirm_and_get_killed(path, name, int(count), int(kills[0]))
        else:
            confirm(path, name, int(count))
    except InputError as error:
        sys.exit(str(error))
