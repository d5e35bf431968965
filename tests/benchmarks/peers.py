"""Ours beside the best peer, on fresh inputs for every call."""

import shutil
import subprocess

import numpy as np
import polars as pl
import tea_tasting as tt
from bayesian_testing.experiments import BinaryDataTest

import stats

from .timing import header, ms, row, seconds

rng = np.random.default_rng()
GS_BOUND = """
suppressMessages(library(gsDesign))
once <- function() {
  t <- cumsum(runif(14, 0.8, 1.2)); t <- t / t[14]
  start <- Sys.time()
  spend <- diff(c(0, sfLDOF(0.025, t)$spend))
  gsBound(t, spend, spend)
  as.numeric(Sys.time() - start)
}
cat(median(replicate(201, once())))
"""
GS_FUTILITY = """
suppressMessages(library(gsDesign))
once <- function() {
  t <- cumsum(runif(8, 0.8, 1.2)); t <- t / t[8]
  start <- Sys.time()
  spend <- diff(c(0, sfLDOF(0.025, t)$spend))
  b <- gsBound(t, spend, spend)$b
  a <- (b[8] - 2.8 * (1 - t) + qnorm(0.2) * sqrt(1 - t)) / sqrt(t)
  gsProbability(8, 2.8, t, pmin(pmax(a, -b), b), b)
  as.numeric(Sys.time() - start)
}
cat(median(replicate(201, once())))
"""


def compare(work, peer, ours, theirs):
    row(work, peer, ms(ours), ms(theirs), f"{theirs / ours:.1f}")


def cuped(users, repeats):
    def arrays():
        x = rng.poisson(3, users).astype(float)
        return rng.poisson(0.5 + 0.2 * x).astype(float), rng.random(users) < 0.5, x

    def frame():
        y, treated, x = arrays()
        return (pl.DataFrame({"y": y, "variant": treated.astype(np.int8), "x": x}),)

    experiment = tt.Experiment(y=tt.Mean("y", "x"))
    times = seconds(stats.compare, arrays, repeats), seconds(experiment.analyze, frame, repeats)
    compare(f"CUPED, {users:,} users", f"tea-tasting {tt.__version__}, on Polars", *times)


def segments(users=1_000_000):
    def arrays():
        x = rng.poisson(3, users).astype(float)
        return (
            rng.poisson(0.5 + 0.2 * x).astype(float),
            rng.random(users) < 0.5,
            rng.integers(0, 20, users),
            x,
        )

    def frame():
        y, treated, segment, x = arrays()
        return (
            pl.DataFrame({"y": y, "variant": treated.astype(np.int8), "segment": segment, "x": x}),
        )

    def theirs(table):
        for part in table.partition_by("segment"):
            tt.Experiment(y=tt.Mean("y", "x")).analyze(part)

    times = seconds(stats.compare_segments, arrays, 7), seconds(theirs, frame, 7)
    compare(f"20 segments of {users:,} users", "tea-tasting, once a segment", *times)


def futility():
    def looks():
        steps = rng.uniform(0.8, 1.2, 8).cumsum()
        return (steps / steps[-1],)

    def ours(information):
        line = stats.with_futility(stats.boundary(information, "obf_spending"), 2.8)
        stats.operating_characteristics(line, 2.8)

    if shutil.which("Rscript"):
        found = subprocess.run(["Rscript", "-e", GS_FUTILITY], capture_output=True, check=True)
        compare(
            "An 8-look design with futility, and its power",
            "gsDesign",
            seconds(ours, looks, 201),
            float(found.stdout),
        )


def beta():
    def counts():
        return int(rng.binomial(35_000, 0.66)), 35_000, int(rng.binomial(35_000, 0.67)), 35_000

    def theirs(yes_a, users_a, yes_b, users_b):
        test = BinaryDataTest()
        test.add_variant_data_agg("A", users_a, yes_a, 1, 1)
        test.add_variant_data_agg("B", users_b, yes_b, 1, 1)
        test.evaluate()

    compare(
        "A beta posterior",
        "bayesian-testing",
        seconds(stats.beta_posterior, counts, 101),
        seconds(theirs, counts, 101),
    )


def boundary():
    def looks():
        information = rng.uniform(0.8, 1.2, 14).cumsum()
        return information / information[-1], "obf_spending"

    found = shutil.which("Rscript") and subprocess.run(
        ["Rscript", "-e", GS_BOUND], capture_output=True, text=True
    )
    if not found or found.returncode:
        row(
            "A 14-look boundary",
            "skipped: needs Rscript with gsDesign (conda-forge: r-gsdesign)",
            ms(seconds(stats.boundary, looks, 201)),
            "",
            "",
        )
        return
    compare(
        "A 14-look spending boundary",
        "gsDesign's gsBound",
        seconds(stats.boundary, looks, 201),
        float(found.stdout),
    )


def run():
    header("Work", "Peer", "Ours", "Theirs", "Times as fast")
    cuped(70_000, 101)
    cuped(10_000_000, 5)
    segments()
    beta()
    boundary()
    futility()
