"""What lets scikit-learn copy a kernel and search its parameters."""

import inspect
from abc import ABCMeta
from functools import cache
from operator import eq
from typing import Any, Self

import numpy as np


class KeepsEquality(ABCMeta):
    """A class whose ``==`` and ``hash`` a plain ``@dataclass`` leaves alone.

    The decorator would assign an ``==`` that fails on arrays, and take ``hash`` away.
    A class can still define either in its body.
    """

    def __setattr__(cls, name: str, value: Any) -> None:
        if name not in ("__eq__", "__hash__"):
            super().__setattr__(name, value)


class Parameters(metaclass=KeepsEquality):
    """An object that keeps each argument of ``__init__`` under the same name.

    It is no ``BaseEstimator``, or scikit-learn would print it by rules of its own.
    """

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name and, if ``deep``, those of parts as ``k1__sigma``."""
        params: dict[str, Any] = {}
        for name in self._names():
            value = getattr(self, name)
            if deep and hasattr(value, "get_params") and not isinstance(value, type):
                params |= {f"{name}__{n}": v for n, v in value.get_params().items()}
            params[name] = value
        return params

    def set_params(self, **params: Any) -> Self:
        """Change parameters, named as in `get_params`, in place."""
        names = self._names()
        for path in sorted(params):  # A new part comes before its own parameters.
            name, _, rest = path.partition("__")
            if name not in names:
                raise ValueError(
                    f"Invalid parameter {name!r} for {self!r}. It has {names}."
                )
            if rest:
                getattr(self, name).set_params(**{rest: params[path]})
            else:
                setattr(self, name, params[path])
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Parameters) or type(self) is not type(other):
            return False
        for name, ours in self.get_params(deep=False).items():
            # Parts are compared directly, as a deep composite has no frames to spare.
            same = eq if isinstance(ours, Parameters) else np.array_equal
            if not same(ours, getattr(other, name)):
                return False
        return True

    def __hash__(self) -> int:
        return hash(type(self))  # The parameters can change.

    def __repr__(self) -> str:
        given = (f"{n}={v!r}" for n, v in self.get_params(deep=False).items())
        return f"{type(self).__name__}({', '.join(given)})"

    @classmethod
    @cache
    def _names(cls) -> list[str]:
        arguments = inspect.signature(cls).parameters.values()
        return sorted(p.name for p in arguments if p.kind is not p.VAR_KEYWORD)
