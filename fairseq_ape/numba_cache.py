"""numba refuses to define a cached function where it can write no cache, as in a read-only container."""

import os
from contextlib import suppress
from pathlib import Path


def allow_missing_cache() -> None:
    """Let kernels compile anew in each run if neither the package nor the user's cache folder is writable.

    A temporary folder is no place for the cache, which holds pickles. numba is slow to import, so it is left
    alone wherever it has a folder.
    """
    if _can_write_package() or _can_write_user_cache():
        return
    from numba.core.dispatcher import Dispatcher

    enable_caching = Dispatcher.enable_caching

    def enable_if_possible(kernel: Dispatcher) -> None:
        with suppress(RuntimeError):  # "No locator available".
            enable_caching(kernel)

    Dispatcher.enable_caching = enable_if_possible  # type: ignore[method-assign, assignment]


def _can_write_package() -> bool:
    packages = (file.parent for file in Path(__file__).parent.glob("**/__init__.py"))
    return all(_can_write(package / "__pycache__") for package in packages)


def _can_write_user_cache() -> bool:
    import platformdirs

    return _can_write(platformdirs.user_cache_path("numba", appauthor=False))


def _can_write(folder: Path) -> bool:
    """Whether the folder takes new files or, if it is missing, can be made."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)
