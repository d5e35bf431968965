import numpy as np
import pytest
from pytest import approx

from data import game
from pages.classroom.slots import SLOTS
from pages.parts import terms
from pages.steps.practice import debrief, exercises
from pages.steps.practice.exercise_bank import EXERCISES
from pages.steps.practice.game import TYPICAL_GAME
from pages.steps.practice.moves import Moves, Play
from stats.simulation.scores import break_even_cost
from tests.pages.harness import headlines, open_page, sentences
from tests.pages.steps import scene

RIGHT = "002211221012"


def test_each_exercise_computes_the_answer_that_its_explanations_assume():
    assert "".join(str(list(each.options).index(each.solve()[0])) for each in EXERCISES) == RIGHT


def test_the_summary_has_the_score_and_each_result():
    sheet = exercises.summary(exercises.Settings(answers="1-" + RIGHT[2:]))
    assert "10 right, of 11 answered" in sheet
    assert [sheet.count(f"<td>{word}</td>") for word in ("Right", "Wrong", "Not answered")] == [
        10,
        1,
        1,
    ]


def test_a_spent_budget_drops_the_tests_that_are_left_and_each_state_survives_its_link():
    play, moves = Play(), Moves("", "")
    while not play.over:
        for play in (waited := play.wait(100), waited.decide(True)):  # noqa: B020
            assert moves.parse(moves.text(play)) == play
    assert (play.days, sum(play.shipped)) == ((28,) * 5 + (0,) * 5, 5)


def test_the_debrief_marks_a_win_that_was_never_seen():
    tests, days = game.deal(1), np.zeros(game.TESTS, int)
    chart = debrief._truth(tests, days > 0, days)
    (diamonds,) = (mark for mark in chart.marks if mark.look.style == "diamond")
    assert np.isfinite(diamonds.places[:, 1]).sum() == game.WINNERS


def test_with_a_cost_for_shipping_the_planned_rules_beat_peeking():
    scores = list(debrief.long_run().values())
    assert [each.false_wins.mean() for each in scores] == approx([6 * 0.1098, 0.15, 0.15], abs=0.02)
    long_run = [each.net(game.COST).mean() for each in scores]
    assert long_run == approx([0.024, 0.027, 0.027], abs=0.0006)
    assert break_even_cost(scores[0], scores[2]) == approx(0.006, abs=0.0005)
    opening = debrief.rule_scores(game.deal(TYPICAL_GAME)).values()
    assert [each.net(game.COST)[0] for each in opening] == approx(long_run, abs=0.002)


def test_the_class_hides_each_answer():
    points = ["+1.57%.", "Only 4.", "About 0.2", "It rises", "Almost none", "About 7", "At 2.1"]
    for slot, point in zip(SLOTS, [*points, "+5%, on", "88%.", "19%."], strict=True):
        app = open_page("teach", step=slot.name)
        assert not headlines(app) and not app.error
        next(button for button in app.button if button.label == "Reveal the answer").click().run()
        assert headlines(app) and any(each.startswith(point) for each in sentences(app))


def test_a_class_answer_gives_way_when_its_figures_leave_the_screen():
    belief = next(slot for slot in SLOTS if slot.name == "Belief")
    assert "88%" in scene(belief, prior_sd=0.0025).sentence
    assert "88%" not in scene(belief, prior_sd=0.01).sentence


def test_a_presenters_reveal_plays_a_step_to_its_end():
    app = open_page("sequential", presenter="true")
    next(button for button in app.button if button.label == "Reveal the answer").click().run()
    assert "22 of 100" in headlines(app)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("O'Brien-Fleming", "O'Brien–Fleming boundary"),
        ("p value", "p-value"),
        ("guardrails", "guardrail"),
        ("bias", "bias"),
        ("arm", "group"),
        ("协变量", "covariate"),
        *((name, name) for name in ("precision", "validity", "ship", "metric", "two-sided")),
    ],
)
def test_the_glossary_puts_the_term_itself_first(typed, first):
    assert terms.search(typed)[0] == first


def test_the_chapters_chinese_names_stand_beside_their_terms():
    assert sum(bool(term.chinese) for term in terms.TERMS.values()) == 16
    assert terms.entry("prior")[0] == "prior 先验"
