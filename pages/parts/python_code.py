"""The Python that reproduces a result."""

import dataclasses
from collections.abc import Mapping

import numpy as np


def literal(value: object) -> str:
    """Python that rebuilds a value, leaving out the fields that have their default."""
    if dataclasses.is_dataclass(value):
        given = [
            (
                field.name,
                getattr(value, field.name),
                field.default_factory() if callable(field.default_factory) else field.default,
            )
            for field in dataclasses.fields(value)
        ]
        fields = [
            f"{name}={literal(each)}"
            for name, each, default in given
            if repr(each) != repr(default)
        ]
        package = "stats" if "stats." in type(value).__module__ else "data"
        return f"{package}.{type(value).__name__}({', '.join(fields)})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, float) and not np.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, tuple):
        return "(" + ", ".join(map(literal, value)) + ("," * (len(value) == 1)) + ")"
    return (
        " ".join(repr(value).split())
        if hasattr(value, "fit")
        else repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)
    )


def script(*lines: str) -> str:
    """`lines` must end by setting `analysis`."""
    return "\n".join(["from abplayground import data, stats", *lines, "print(analysis)"])
