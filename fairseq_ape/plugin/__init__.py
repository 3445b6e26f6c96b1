"""Importing this package registers the task, models, criteria, optimiser and schedule with fairseq."""

from fairseq_ape.plugin import criteria, models, optimizer, schedule, task  # noqa: F401
