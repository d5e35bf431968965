"""Where the coin was tossed for a store, a class or a block of time, those are the units."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..numerals import Floats
from .grouping import Groups, Rule
from .model import Units
from .profile import first_rows
from .values import ask_rule, rule_key, usual_rule


def pooled(
    users: Units, arrays: dict[str, Any], cluster: str, usual: Rule | None = None
) -> tuple[Units, dict[str, Any]]:
    """Return the users' clusters as units, and the arrays with one entry for each cluster."""
    assert users.cluster is not None
    table, clusters = users.table, Groups.of(pd.factorize(users.cluster)[0])
    metrics: dict[str, Floats] = {}
    for name, values in arrays["metrics"].items():
        rule: Rule = "sum"
        if values.ndim == 1:
            # A log has already been asked how one user's events become one value.
            key = rule_key(name)
            key = f"cluster {key}" if key in table.interview.asked else key
            likely = usual or usual_rule(clusters, values)
            rule = ask_rule(table, key, name, f"a {cluster}'s values", likely)
        metrics[name] = _reduce(clusters, values, rule)
    covariates = {name: _reduce(clusters, x, "mean") for name, x in arrays["covariates"].items()}
    if covariates:
        table.note(f"A covariate takes the mean of a {cluster}'s values.")
    units = Units(
        table,
        Groups(np.append(clusters.of_row, -1)[users.groups.of_row], clusters.count),
        users.arm[first_rows(clusters.of_row)],
        None if users.entered is None else clusters.least(users.entered),
    )
    return units, {"arm": units.arm, "metrics": metrics, "covariates": covariates}


def _reduce(clusters: Groups, values: NDArray[Any], rule: Rule) -> Floats:
    if values.ndim == 1:
        return clusters.reduce(values.astype(float), rule)
    return np.column_stack([_reduce(clusters, column, rule) for column in values.T])
