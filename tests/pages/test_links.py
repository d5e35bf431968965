"""Users keep links. These were made by the released app, and must go on meaning the same."""

import math
from datetime import date
from urllib.parse import parse_qsl

import pytest

from pages.parts.settings import changed, controls, from_link, to_link
from pages.steps.sequential.rules import OBF, VARIANTS
from tests.pages.harness import open_page, sentences
from tests.pages.steps import ALL_STEPS, ends

RELEASED = [
    ("cuped?theta=0.21", "The past predicts", {"theta": 0.21}),
    (
        "cuped?step=Before+and+after&metric=Conversion&covariate=Pure+noise&users=With+history&seed=4",
        "Before and after",
        {"metric": "converted", "covariate": "noise", "visits": (1, 999), "seed": 4},
    ),
    ("cuped?step=Why+p+went+up&start=-0.7", "Why p went up", {"start": -0.7}),
    ("cuped?step=Days+saved", "Days saved", {"day": 14, "metric": "orders"}),
    (
        "cuped?step=Is+it+honest%3F&forbidden=true",
        "Is it honest?",
        {"reruns": 1, "late": True, "seed": 1},
    ),
    ("cuped?step=Is+it+honest%3F&reruns=1,000+times", "Is it honest?", {"reruns": 1000}),
    (
        "sequential?looks=37&rule=O'Brien–Fleming&effect=1&alpha=1%25&tau=0.5&variant=Spending,+as+in+gsDesign",
        "The simulator",
        {"looks": 37, "rule": OBF, "effect": 1, "tests": 1, "alpha": 0.01, "tau": 0.5}
        | {"plans": VARIANTS["Spending, as in gsDesign"]},
    ),
    (
        "sequential?step=A+budget&looks=4&spender=Peeking",
        "A budget",
        {"looks": 4, "other": "Peeking"},
    ),
    (
        "sequential?step=Replay+checkout_v2&stopper=Always-valid&every=Weekly&cuped=true&replay_variant=Classic+shapes",
        "Replay checkout_v2",
        {
            "rule": "Always-valid",
            "every": 7,
            "adjusted": True,
            "day": 14,
            "plans": ("pocock", "obf"),
        },
    ),
    (
        "sequential?step=Which+rule%3F&planned=14&real_effect=0.5",
        "Which rule?",
        {"looks": 14, "effect": 0.5},
    ),
    (
        "bayesian?prior=Flat&seen=35&cuped=true",
        "Prior to posterior",
        {"prior_sd": math.inf, "seen": 35, "adjusted": True},
    ),
    ("bayesian?prior=0.25%25", "Prior to posterior", {"prior_sd": 0.0025}),
    ("bayesian?step=A+wrong+choice", "A wrong choice", {"seen": 100}),
    (
        "bayesian?step=A+wrong+choice&counts=Typed&converted_b=130&beta=My+own&prior_yes=2.5&lower=true",
        "A wrong choice",
        {"typed": True, "converted_b": 130, "beta": None, "prior_yes": 2.5, "lower": True},
    ),
    (
        "bayesian?step=Peeking+is+not+free&ship=The+loss+is+low&loss=0.05+points",
        "Peeking is not free",
        {"looks": 14, "by_loss": True, "loss": 0.0005},
    ),
    ("predictions?model=Linear&tangle=0.5", "The ladder", {"learner": "Linear", "tangle": 0.5}),
    (
        "predictions?step=Folds&training=Not+cross-fitted&model=Linear",
        "Folds",
        {"training": "Not cross-fitted"},
    ),
    (
        "predictions?step=A+bad+model&damage=30&model=Linear&data=checkout_v2",
        "A bad model",
        {"damage": 30, "checkout": True},
    ),
    ("pitfalls?rho=0.3", "Measure rho", {"rho": 0.3}),
    ("pitfalls?step=Sporadic&habit=80", "Sporadic", {"habit": 80}),
    ("pitfalls?step=Outliers&whales=2", "Outliers", {"heaviness": 2}),
    ("pitfalls?step=New+users&new=80", "New users", {"new": 80}),
    ("pitfalls?step=Seasons&drift=90", "Seasons", {"drift": 90, "seed": 1}),
    ("pitfalls?step=Ratios&variety=0", "Ratios", {"variety": 0, "seed": 1}),
    (
        "pitfalls?step=Triggers&trigger=3%25&intent=true",
        "Triggers",
        {"share": 0.03, "hidden_intent": True},
    ),
    (
        "pitfalls?step=A/A+audit&analysis=A+θ+for+each+arm",
        "A/A audit",
        {"analysis": "A θ for each arm"},
    ),
    ("teach?step=A+fair+line", "A fair line", {"rule": OBF, "tests": 30}),
    ("teach?theta=0.3", "Noise", {"theta": 0.3}),
    ("practice?seed=42", "Ship or wait", {"seed": 42}),
    ("practice?step=Exercises&exercise=6.+Peeking+every+day", "Exercises", {"number": 5}),
    (
        "plan?find=The+MDE&kind=An+amount&mean=35&weeks=6&looks=Every+2+weeks&rho=0.53&power=90%25"
        "&split=20&line=Pocock's+constant+line&start=2030-01-07&change=Blue",
        "",
        {
            "by_weeks": True,
            "is_rate": False,
            "mean": 35,
            "weeks": 6,
            "every": 2,
            "rho": 0.53,
            "power": 0.9,
        }
        | {"split": 20, "line": "pocock", "start": date(2030, 1, 7), "change": "Blue"},
    ),
]


def follow(link):
    page, _, query = link.partition("?")
    app = open_page(page, **dict(parse_qsl(query)))
    assert not app.exception and not app.error
    return app


@pytest.mark.parametrize(("link", "step", "expected"), RELEASED)
def test_a_released_link_restores_its_step_and_settings(link, step, expected):
    state, page = follow(link).session_state, link.partition("?")[0]
    assert state[f"latest in {page}"] == step
    settings = vars(state["places"][f"{page}/{step}"].settings)
    assert {name: settings[name] for name in expected} == expected


@pytest.mark.parametrize("step", ALL_STEPS, ids=lambda step: step.key)
def test_any_setting_survives_its_link_and_a_bad_one_gives_the_default(step):
    for name, values in ends(step).items():
        for value in values:
            settings = changed(step.defaults, {name: value})
            assert from_link(step.defaults, to_link(settings, step.defaults)) == settings
        for bad in ("inf", "nan", "1e308", "-7", "", "<b>"):
            assert (
                from_link(step.defaults, {controls(step.defaults)[name].link: bad}) == step.defaults
            )


@pytest.mark.parametrize(
    "link",
    [
        "cuped?step=Nowhere&theta=-4",
        "sequential?seed=inf&looks=1e9",
        "plan?weekly=inf&mde=1e308&start=never&rate=nan",
        "practice?seed=inf&moves=99s99s0x",
        "practice?step=Exercises&answers=999&exercise=Summary",
        "analyse?source=Typed+numbers&plan_users=9&plan_looks=4&plan_alpha=0.05&plan_share=1e-9&plan_line=obf",
        "analyse?source=Typed+numbers&share=true&users_a=inf&ending=No,+and+there+is+no+plan&mde=1e308",
    ],
)
def test_a_link_with_an_absurd_value_gives_a_working_page(link):
    said = " ".join(sentences(follow(link)))
    assert said and "nan" not in said
