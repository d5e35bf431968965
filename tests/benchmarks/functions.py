"""Every public function of `stats` and `data`, on a small input and a large one."""

import inspect
from functools import partial

import duckdb
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

import data
import stats

from .timing import header, ms, row, seconds


def calls(users, looks):
    rng = np.random.default_rng()
    x, treated, kind = rng.normal(size=users), rng.random(users) < 0.5, rng.integers(0, 5, users)
    y, visits = 10 + x + rng.normal(size=users), rng.geometric(0.2, users)
    table = pd.DataFrame(
        {
            "user_id": np.arange(users),
            "arm": np.where(treated, "B", "A"),
            "y": y.round(3),
            "x": x.round(3),
        }
    )
    content, roles = (
        table.to_csv(index=False).encode(),
        data.Roles("arm", (data.Metric("y"),), ("x",), "user_id"),
    )
    text = data.read_text({"t.csv": content})
    sample, options = stats.Sample(**data.prepare(text, roles).arrays), stats.Options("A")
    arms, line = stats.by_arm(treated, y, x), stats.boundary(looks, "obf_spending")
    batch = stats.Estimate.normal(rng.normal(size=looks), line.information**-0.5)
    query = data.Query("t", "arm", "y", "user_id", covariates=("x",))
    connection = duckdb.connect()
    connection.register("t", table)
    pasted = connection.sql(data.write_query(query, "duckdb")).df().to_csv(index=False)
    sizes = np.tile(np.arange(1, looks + 1) * 1000, (2, 1))
    totals = pd.DataFrame({"a": sizes[0], "b": sizes[1], "c": sizes[0] // 10, "d": sizes[1] // 9})
    arguments = {
        "compare_segments": (y, treated, kind, x), "conditional_power": (line, 2, 1.0, 2.8),
        "with_futility": (line, 2.8),
        "learn_prior": data.misread.past_tests(20 * looks, 0)[1:],
        "cuped_theta": (y, x), "cuped_adjust": (y, x), "monitor": (batch, line.information, "obf_spending"),
        "compare": (y, treated, x), "by_arm": (treated, y, x), "compare_moments": arms, "mlrate": (y, treated, x),
        "compare_ratio": (y, visits, treated), "linearise": (arms[0],), "post_stratify": (y, treated, kind),
        "cross_fit": (LinearRegression(), x, y), "cap": (y,),
        "one_sided_trigger": (y, treated, treated & (kind == 0), x), "correlation": (y, x), "explained": (y, x),
        "variance_cut": (0.5,), "users_needed": (users, 0.2),
        "day_of_same_width": (batch.se, 1.1), "boundary": (looks, "obf"), "operating_characteristics": (line, 2.8),
        "mde_drift": (), "after_stopping": (line, looks, 2.5), "always_valid": (batch.value, batch.se, 1),
        "always_valid_boundary": (looks, 2.8),
        "first_stop": (rng.normal(size=(1000, looks)), line.z),
        "information_so_far": (batch,),
        "replay": ([(treated, y, x)] * 14,),
        "redraw": (np.c_[y, x][:1000], visits[:1000], users, 10 * looks), "performance": (batch, 0),
        "beta_posterior": (users // 10, users, users // 9, users), "normal_posterior": (1, 0.5),
        "line_for_chance": (0.95,), "line_for_loss": (0.01, batch.se), "holm": (batch.pvalue,),
        "sample_ratio": ([users, users + 9],), "split_over_time": (sizes.T,), "covariate_balance": (arms, "yx"),
        "aa_audit": (y[:50_000], treated[:50_000], x[:50_000]), "audit": (sample, options),
        "reshuffle_pvalue": (y, np.arange(users) < 100), "analyse": (sample, options),
        "analyse_summaries": ({"y": stats.Measured(dict(zip("AB", arms, strict=True)))}, options),
        "follow_totals": (sizes, sizes // 10, None, stats.Options("A", looks=stats.Planned(2000 * looks))),
        "read_table": (content, "t.csv"), "read_text": ({"t.csv": content},), "prepare": (text, roles),
        "numbers": (text.y,), "holds_numbers": (text.y,), "suggest": (text,),
        "suggest_control": (["A", "B"],), "write_query": (query, "duckdb"), "read_paste": (pasted, query),
        "read_looks": (totals, data.LookColumns(("a", "b"), ("c", "d"))), "checkout_v2": (), "checkout_v2_csv": (),
    }  # fmt: skip
    public = {
        f"{package.__name__}.{name}": getattr(package, name)
        for package in (stats, data)
        for name in package.__all__
    }
    return {
        name: partial(each, *arguments[each.__name__])
        for name, each in public.items()
        if inspect.isfunction(each)
    }


def run():
    header("Function", "1,000 users, 4 looks", "1,000,000 users, 100 looks")
    small, large = calls(1000, 4), calls(1_000_000, 100)
    for name in small:
        row(name, ms(seconds(small[name], repeats=5)), ms(seconds(large[name], repeats=1)))
