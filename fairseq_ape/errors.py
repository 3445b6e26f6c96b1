"""The errors that users can mend themselves."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause; commands exit with status 2."""


def explain(error: Exception) -> str:
    """An error as one message for the user."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that only an optional extra installs."""
    return import_optional(module, f"pip install '.[{extra}]'")


def import_optional(module: str, install_command: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"{error.name} is not installed. In a clone of fairseq_ape, run: {install_command}"
        ) from error
