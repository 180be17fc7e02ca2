"""Old homes of names that saved chapters import, and that stored models refer to."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "kernels.tiles.Gram": "kernels.gram.tiled.TiledGram",
    "models.one_class.OneClassSVM": "models.svm.one_class.OneClassSVM",
    "models.one_class.one_class_problem": "models.svm.one_class.one_class_problem",
    "models.svr.SVR": "models.svm.svr.SVR",
    "models.svr.tube_problem": "models.svm.svr.tube_problem",
    "solvers.certificate.Certificate": "solvers.svm.certificate.Certificate",
    "solvers.decomposition.decomposition": "solvers.svm.decomposition.decomposition",
    "solvers.decomposition.improve": "solvers.svm.decomposition.improve",
    "solvers.dual.DualProblem": "solvers.svm.problem.DualProblem",
    "solvers.dual.best_intercepts": "solvers.svm.problem.best_intercepts",
    "solvers.interior_point.direction": "solvers.svm.interior_point.direction",
    "solvers.interior_point.interior_point": (
        "solvers.svm.interior_point.interior_point"
    ),
    "solvers.interior_point.newton_step": "solvers.svm.interior_point.newton_step",
    "solvers.newton.ridge_system": "solvers.linalg.ridge_system",
    "solvers.smo.smo": "solvers.svm.smo.smo",
    "solvers.solution.Solution": "solvers.svm.solution.Solution",
    "solvers.tiled.TiledProblem": "solvers.svm.problem.DualProblem",
}


def names_in(module: str) -> dict[str, str]:
    """What the table lists for an old module: each name, and its new dotted name."""
    entries = (
        (f"kernelnotes.{old}".rpartition("."), new) for old, new in MOVED.items()
    )
    return {name: new for (home, _, name), new in entries if home == module}


class OldModules:
    """Python asks this for a module that it finds nowhere else."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self) if names_in(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary empty module will do."""

    def exec_module(self, module: ModuleType) -> None:
        for name, new in names_in(module.__name__).items():
            home, _, new_name = f"kernelnotes.{new}".rpartition(".")
            setattr(module, name, getattr(import_module(home), new_name))


def install() -> None:
    sys.meta_path.append(OldModules())
