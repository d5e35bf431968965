"""Choose a column to break the primary metric down by."""

from collections.abc import Callable

import streamlit as st

import data
import stats
from pages.parts import show
from pages.parts.scene import Scene
from pages.parts.terms import define
from stats.analysis.rows import break_down

from . import breakdown, fields, report, visitor
from .reading import Reading


def draw(
    read: Reading, analysis: stats.Analysis, run: Callable[..., stats.Segments]
) -> Scene | None:
    """`run` does a job on the analysis's own sample and options."""
    me, roles = visitor.current(), read.prepared.roles
    names = [
        name for name in me.profile.names if name not in (roles.arm, roles.unit, *roles.outcomes)
    ]
    primaries = {each.arm: each for each in analysis.findings if each.role == "primary"}
    with st.container(horizontal=True):
        name = fields.optional(
            "Break down by", f"segment:{me.scope}", names, help=define("segment")
        )
        arm = next(iter(primaries))
        if name and len(primaries) > 1:
            arm = fields.select("In arm", f"segment arm:{me.scope}", list(primaries), arm) or arm
    if name is None:
        return None

    def work(sample: stats.Sample, options: stats.Options) -> stats.Segments:
        return break_down(sample, options, arm, *read.prepared.segments(name))

    try:
        found = run("segments", work, name, arm)
    except (data.DataError, stats.StatsError) as error:
        show.say(str(error), "failed")
        return None
    scene = breakdown.scene(
        found, primaries[arm], name, analysis.options.alpha, is_week=name == roles.joined
    )
    st.html(report.breakdown_words(scene))
    for chart in scene.charts:
        show.chart(chart)
    if scene.table:
        st.html(report.breakdown_table(scene))
    return scene
