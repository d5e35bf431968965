"""No setting of any control raises an error, or draws an empty chart without a reason."""

import random
import re

import altair
import pytest

from pages.parts import vega
from tests.pages.harness import EVERY_STEP, STEPS, charts, found, headlines, open_page, sentences


def settings_of(app):
    """Each control's key, with the ends of its range or all of its options."""
    controls = {
        slider.key: [type(slider.value)(end) for end in (slider.min, slider.max)]
        for slider in app.main.slider
    }
    controls |= {
        box.key: [type(box.value)(end) for end in (box.min, box.max)]
        for box in app.main.number_input
    }
    controls |= {
        each.key: each.options
        for each in (*app.main.radio, *app.main.select_slider, *app.main.selectbox)
    }
    return controls | {toggle.key: [False, True] for toggle in app.main.toggle}


def assert_sound(app):
    state = dict(app.query_params)
    assert not app.exception and not app.error, state
    refused = found(app, 'class="said failed"')
    assert sentences(app) and (charts(app) or refused), state
    words = " ".join([*sentences(app), *headlines(app)])
    assert not re.search(r"\b(nan|inf|None)\b|p = 0\.000\b", words), words


@pytest.mark.parametrize(("page", "step"), EVERY_STEP)
def test_each_control_at_its_ends_alone_and_together(page, step):
    app, rng = open_page(page, step=step), random.Random(0)
    assert_sound(app)
    for key, values in settings_of(app).items():
        usual = app.session_state[key]
        for value in (*values, usual):
            app.session_state[key] = value
            assert_sound(app.run())
    for _ in range(12):
        for key, values in settings_of(app).items():
            if rng.random() < 0.5:
                app.session_state[key] = rng.choice(values)
        assert_sound(app.run())


@pytest.mark.parametrize(("page", "step"), EVERY_STEP)
def test_try_this_and_the_python_under_the_hood(page, step, capsys):
    app = open_page(page, step=step, hood="true")
    exec(app.code[0].value, {})
    assert re.search(r"\d", capsys.readouterr().out)
    for label in [
        button.label for button in app.main.button if not button.label.startswith("Next")
    ]:
        assert_sound(
            next(button for button in app.main.button if button.label == label).click().run()
        )


def test_the_list_of_steps_is_whole():
    for page, steps in STEPS.items():
        groups = open_page(page).get("button_group")
        assert (groups[0].options if groups else [""]) == steps


def test_every_kind_of_mark_is_valid_vega_lite():
    specs = [spec for page in ("home", "cuped", "bayesian") for spec in charts(open_page(page))]
    assert {layer["mark"]["type"] for spec in specs for layer in spec["layer"]} == set(vega.KINDS)
    for spec in specs:
        altair.LayerChart.validate(spec)
