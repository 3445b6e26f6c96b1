"""Let fairseq import on today's Python and torch, which are newer than its last release.

fairseq's own commands import it before any plugin, so `fairseq_ape_startup.pth` runs this as Python starts.
It does nothing until fairseq is imported. It stands outside the package so as to import nothing else.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType, NoneType, UnionType


class _PackageLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        """Lend fairseq the names that Python 3.15 and torch have dropped, for as long as its import takes."""
        import dataclasses

        import torch

        stand_ins = [
            (vars(dataclasses), "_MISSING_TYPE", type(dataclasses.MISSING)),
            (vars(torch.jit), "script", lambda function: function),
        ]
        lent = [(names, name, value) for names, name, value in stand_ins if name not in names]
        for names, name, value in lent:
            names[name] = value
        try:
            super().exec_module(module)
        finally:
            for names, name, _ in lent:
                del names[name]


class _OptionsLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        """fairseq knows an optional field by how its type prints, which changed in Python 3.14."""
        super().exec_module(module)
        interpret = module.interpret_dc_type
        vars(module)["interpret_dc_type"] = lambda field_type: interpret(_without_none(field_type))


def _without_none(field_type: object) -> object:
    if isinstance(field_type, UnionType) and field_type.__args__[-1] is NoneType:
        return field_type.__args__[0]
    return field_type


LOADERS = {"fairseq": _PackageLoader, "fairseq.dataclass.utils": _OptionsLoader}


class _FairseqFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in LOADERS else None
        if spec and spec.origin:
            spec.loader = LOADERS[name](name, spec.origin)
        return spec


sys.meta_path.insert(0, _FairseqFinder())
