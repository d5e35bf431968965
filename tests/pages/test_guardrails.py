"""Directions, margins and guardrails on the pages, in new links and in released ones."""

import json
import subprocess
import sys
from urllib.parse import parse_qsl, urlencode

import pytest

import stats
from pages.tools.analyse import ending, readout
from pages.tools.analyse.direction import HIGHER, LOWER
from pages.tools.plan.inputs import Settings
from pages.tools.plan.saved import Guard
from tests.pages.harness import found, open_page, sentences

A_WIN = {"source": "Typed numbers", "share": "numbers", "ending": ending.ONLY_LOOK}
A_WIN |= {"users_a": "40000", "users_b": "40000", "conversions_a": "4000", "conversions_b": "4600"}
ERRORS = {"guardrails": "1", "guard1": "errors", "guard wayguard1": LOWER}
PLAN = {"plan_users": "160000", "plan_looks": "4", "plan_alpha": "0.05", "plan_share": "50"}
PLAN |= {"plan_line": "obf", "plan_metric": "orders"}


def errors(in_a, in_b):
    return {"guard1_events_A": str(in_a), "guard1_events_B": str(in_b)}


def said(app):
    assert not app.exception and not app.error
    return " ".join(sentences(app))


def link_of(app):
    (address,) = app.get("bidi_component")
    return dict(parse_qsl(json.loads(address.proto.json)["query"]))


def labelled(widgets, label):
    return next(each for each in widgets if each.label.startswith(label))


def test_a_released_link_with_no_direction_means_higher_and_a_new_one_says_what_it_has():
    app = open_page("analyse", **A_WIN)
    assert "Ship B" in said(app)
    labelled(app.text_input, "Its name").set_value("errors").run()
    assert "Say above whether higher or lower is better for errors" in said(app)
    assert "hip B" not in said(open_page("analyse", **link_of(app)))
    labelled(app.radio, "Which way").set_value(LOWER).run()
    assert "Do not ship B" in said(open_page("analyse", **link_of(app)))
    assert "hip B" not in said(open_page("analyse", **link_of(app) | {"name": "orders"}))


def test_a_released_link_with_a_saved_look_opens_whole():
    link = dict(
        parse_qsl(
            "plan_users=160000&plan_looks=4&plan_alpha=0.05&plan_share=50&plan_line=obf"
            "&plan_metric=refunds&plan_lower=true&plan_guardrails=name%3Derrors%26way%3DLower%2Bis"
            "%2Bbetter%26margin%3D20%7Cname%3Dvisits%26way%3DHigher%2Bis%2Bbetter&plan_seen=look"
            "%3D2%26users%3D80000%26at%3D0.5%26arm%3DB%26z%3D-6.849432%7Clook%3D2%26users%3D80000"
            "%26at%3D0.5%26arm%3DB%26safe%3Derrors&plan_seen_of=refunds+against+A"
            "&source=Typed+numbers&share=numbers&users_a=40000&conversions_a=4600&users_b=40000"
            "&conversions_b=4000&guard1_events_A=2000&guard1_events_B=2010&guard2_events_A=9000"
            "&guard2_events_B=9010"
        )
    )
    app = open_page("analyse", **link)
    assert said(app).startswith("Ship B") and "other figures" not in said(app)
    assert link_of(app) == link | {"direction": f"{LOWER} for refunds"}


def test_a_plan_gives_the_direction_of_its_own_metric_alone():
    app = open_page("analyse", **A_WIN, **PLAN, plan_lower="true")
    assert labelled(app.radio, "Which way").value == LOWER
    labelled(app.text_input, "Its name").set_value("clicks").run()
    assert labelled(app.radio, "Which way").value is None
    labelled(app.text_input, "Its name").set_value("Orders").run()
    assert labelled(app.radio, "Which way").value == LOWER


@pytest.mark.parametrize(
    ("in_b", "decision"),
    [(4000, "Ship B."), (4250, "Do not ship B. It makes a guardrail worse")],
)
def test_a_margin_is_typed_in_percent(in_b, decision):
    app = open_page("analyse", **A_WIN, **ERRORS, **errors(4000, in_b), marginguard1="5")
    assert said(app).startswith(decision) and "+5%" in found(app, "<td>.*?</td>")


def test_no_margin_is_its_own_choice_and_zero_is_refused():
    app = open_page("analyse", **A_WIN, **ERRORS, **errors(400, 410))
    assert labelled(app.checkbox, "No margin").value
    assert "Ship B" in said(app) and "cannot rule out a change of +17.6" in said(app)
    labelled(app.checkbox, "No margin").uncheck().run()
    for page in (app, open_page("analyse", **link_of(app))):
        assert "Give errors a margin" in said(page) and "Ship B" not in said(page)
    labelled(app.text_input, "Margin").set_value("0").run()
    assert "A margin cannot be 0" in said(app) and "Ship B" not in said(app)


def test_a_plans_margin_cannot_be_zero():
    app = open_page("plan", guardrails="errors")
    labelled(app.radio, "Must it be shown safe").set_value("Within a margin").run()
    labelled(app.text_input, "Margin").set_value("0").run()
    assert "A margin cannot be 0" in said(app)
    assert labelled(app.text_input, "Margin").value == "5"


def test_a_held_win_names_its_guardrail_and_stays_held_until_the_next_look():
    plan = PLAN | {"plan_guardrails": urlencode({"name": "errors", "way": LOWER})}
    app = open_page("analyse", **A_WIN, **plan, **errors(2000, 2140))
    assert said(app).startswith("Carry on") and "the guardrail errors, which went" in said(app)
    assert "? Seems worse" in found(app, "<td>.*?</td>")
    later = {"users_a": "45000", "users_b": "45000"} | errors(2300, 2310)
    between = said(open_page("analyse", **link_of(app) | later))
    assert between.startswith("Carry on") and "At the last look it seemed worse" in between
    next_look = later | {"users_a": "60000", "users_b": "60000"}
    assert said(open_page("analyse", **link_of(app) | next_look)).startswith("Ship B")


def test_a_win_that_a_guardrail_blocks_says_why():
    app = open_page("analyse", **A_WIN, **ERRORS, **errors(0, 0), marginguard1="10")
    assert "ended without showing that B is safe" in said(app)
    assert "errors is 0 for every user" in said(app)


def test_a_rate_with_no_lift_shows_its_differences_interval():
    app = open_page("analyse", **A_WIN | {"conversions_a": "2", "conversions_b": "9"})
    assert "Difference: +0.01750 points (+0.00125 to +0.03375)" in found(app, "<td>.*?</td>")


@pytest.mark.parametrize(
    ("sign", "of_a_guardrail", "of_the_primary"),
    [
        (1, "cannot rule out a fall to zero in money.", "A fall to zero is still possible"),
        (-1, "cannot rule out a change of −254%", "rules out a change in money below −254%"),
    ],
)
def test_only_a_negative_amount_is_said_to_fall_by_over_100_percent(
    sign, of_a_guardrail, of_the_primary
):
    means = {"A": sign, "B": sign - 0.5}
    money = stats.Measured({arm: stats.Moments(5000, [means[arm]], [[400]]) for arm in means})
    rates = {"A": stats.Moments.of_rate(500, 5000), "B": stats.Moments.of_rate(650, 5000)}
    options = stats.Options("A", guardrails={"money": None}, higher_is_better="money")
    win = stats.analyse_summaries({"orders": stats.Measured(rates, True), "money": money}, options)
    assert of_a_guardrail in readout.decision(win)[1]
    alone = stats.analyse_summaries({"money": money}, stats.Options("A"))
    assert of_the_primary in readout.decision(alone)[1]


def test_typed_amounts_are_asked_about_their_sign():
    amounts = {"kind": "An amount", "split": "Unknown", "direction": HIGHER}
    amounts |= {"users_a": "30", "mean_a": "0.2", "sd_a": "1"}
    amounts |= {"users_b": "60", "mean_b": "0.9", "sd_b": "1"}
    app = open_page("analyse", **A_WIN | amounts)
    assert said(app).startswith("Inconclusive")
    labelled(app.toggle, "Its values can be both").set_value(True).run()
    assert said(app).startswith("Ship B")


REPORT = r"""
import stats
from pages.parts.picture import Picture
from pages.tools.analyse import charts, report

odd = "".join(map(chr, [*range(9), 11, 12, 26, 31, 0xFFFE, 0xFFFF]))
for character in odd:
    control, name = f"old{character}", f"or{character}ders"
    arms = {control: stats.Moments.of_rate(100, 1000), f"B{character}": stats.Moments.of_rate(130, 1000)}
    options = stats.Options(control, looks=stats.Planned(4000))
    analysis = stats.analyse_summaries({name: stats.Measured(arms, True)}, options)
    html = report.html(report.Readout(analysis))
    assert character not in html and "Difference in orders" in html
assert Picture.of([charts.path(analysis)]).png().startswith(b"\x89PNG")
"""


def test_a_character_that_xml_forbids_is_left_out_of_a_download():
    # In a process of its own, because the renderer would abort this one.
    result = subprocess.run([sys.executable, "-c", REPORT], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_plan_is_sized_for_its_margin_in_percent():
    guard = Guard("errors", lower=True, margin=10, baseline=2)
    (sized,) = Settings(guardrails="errors", details=(guard,)).design().guardrails
    assert (sized.margin, sized.baseline) == (0.1, 0.02)
