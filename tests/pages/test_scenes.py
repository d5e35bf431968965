"""Every scene is a pure function that is sound at the ends of all its settings."""

import random
import re
import subprocess
import sys
from pathlib import Path

import altair
import numpy as np
import pytest

from pages.parts import markup, reel, vega
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.picture import Picture
from pages.parts.scene import Reading
from pages.parts.settings import changed, controls
from pages.parts.terms import TERMS
from tests.pages.steps import ALL_STEPS, LESSONS, SCREENS, STEPS, ends, scene

each_step = pytest.mark.parametrize("step", STEPS, ids=lambda step: step.key)


def words(scene):
    labels = [mark.text for chart in scene.charts for mark in chart.marks]
    return re.sub(r"<[^>]+>", " ", markup.answer(scene)) + str(labels)


def variations(step, together):
    rng, options = random.Random(0), ends(step)
    yield from ({name: value} for name, values in options.items() for value in values)
    yield from step.presets.values()
    for _ in range(together):
        yield {name: rng.choice(values) for name, values in options.items() if rng.random() < 0.5}


@each_step
def test_each_setting_at_its_ends_alone_and_together(step):
    for changes in variations(step, together=10):
        shown = scene(step, **changes)
        assert (shown.charts and shown.sentence) or shown.cautions, changes
        assert len(shown.headlines) <= 3 and len(shown.charts) <= 2
        assert not re.search(r"\b(nan|inf|None)\b|p = 0\.000\b", words(shown)), changes
        for chart in shown.charts:
            axes = Picture.of([chart]).canvas[:2]
            assert all(np.isfinite(axis.high - axis.low) and axis.low < axis.high for axis in axes)


def test_no_scene_imports_streamlit():
    program = (
        "import sys; from tests.pages.steps import *; from pages.parts import reel\n"
        "for step in ALL_STEPS: reel.film(step, step.defaults, ())\n"
        "assert 'streamlit' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=Path(__file__).parents[2])


@each_step
def test_the_python_under_the_hood_prints_the_pages_own_figure(step, capsys):
    last_end = {name: values[-1] for name, values in ends(step).items() if name == step.live}
    for changes in [{}, last_end, *list(variations(step, together=2))[-2:]]:
        if (shown := scene(step, **changes)).hood:
            exec(shown.hood().program, {})
            figure = capsys.readouterr().out.splitlines()[-1].replace("-", "−")
            assert re.search(rf"(?<![\d.]){re.escape(figure)}(?!\d)", words(shown)), (
                changes,
                figure,
            )


@each_step
def test_a_reels_rows_give_back_each_frame(step):
    settings = step.opening_settings
    values = reel.stops(step, settings)
    assert len(values) <= 51 and bool(values) == bool(step.live)
    whole = reel.film(step, settings, values)
    for frame in range(0, len(values), 7):
        alone = reel.film(step, changed(settings, {step.live: values[frame]}), ())
        assert whole.words[frame] == alone.words[0]
        for many, one in zip(whole.pictures, alone.pictures, strict=True):
            for kind in ("area", "rect", "line", "point"):
                rows, own = (
                    each.tables[kind].to_pandas().query(f"first <= {frame} <= last")
                    for each in (many, one)
                )
                kept = [name for name in rows if name not in ("first", "last", "series")]
                assert sorted(rows[kept].to_numpy().tolist()) == sorted(
                    own[kept].to_numpy().tolist()
                )
                assert rows.get("series", rows.x).nunique() == own.get("series", own.x).nunique()


def test_a_growing_line_sends_each_point_once_and_breaks_at_a_gap():
    def chart(points):
        chart = Chart("", Axis("x", 0, 5), Axis("y", 0, 5))
        chart.line(range(points), [1, 2, np.nan, 4, 5][:points], "red")
        return chart

    rows = Picture.of([chart(2), chart(4), chart(5)]).tables["line"].to_pydict()
    assert (rows["y"], rows["first"], rows["series"]) == (
        [1, 2, 4, 5],
        [-1, -1, 1, 2],
        [0, 0, 1, 1],
    )


def test_a_chart_is_valid_altair_and_saves_as_an_image():
    picture = Picture.of(scene(STEPS[1]).charts)
    assert len(altair.LayerChart.from_dict(vega.specification(picture.canvas)).layer) == 5
    assert "Our gap" in picture.svg() and "light-dark" not in picture.svg()
    assert picture.png().startswith(b"\x89PNG")


def test_every_term_that_a_screen_names_is_in_the_glossary():
    texts = [markup.prose(screen.intro) for screen in SCREENS]
    for screen in SCREENS:
        if isinstance(screen, Reading):
            texts += [screen.html(), *map(markup.card_foot, screen.cards())]
    texts += [markup.prose(text) for lesson in LESSONS for text in lesson.traps]
    assert "[[" not in "".join(texts) and "**" not in "".join(texts)
    named = {each.term for step in ALL_STEPS for each in controls(step.defaults).values()}
    assert named - {""} <= set(TERMS)
