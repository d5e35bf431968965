import re
from pathlib import Path

from pages.steps.class_plan import SLOTS
from pytest import approx

from data import game
from pages.parts.terms import TERMS
from pages.steps.practice import debrief
from pages.steps.practice.exercise_bank import EXERCISES
from pages.steps.practice.game import Play
from tests.pages.harness import headlines, open_page, sentences


def test_each_exercise_computes_the_answer_that_its_explanations_assume():
    rights = [list(each.options).index(each.solve()[0]) for each in EXERCISES]
    assert rights == [0, 0, 2, 2, 1, 1, 2, 2, 1, 0, 1, 2]


def test_a_spent_budget_drops_the_tests_that_are_left():
    play = Play(1)
    while not play.over:
        play.wait(100)
        play.decide(True)
    assert (play.days, sum(play.shipped)) == ([28] * 5 + [0] * 5, 5)
    assert sum(play.days) == game.BUDGET


def test_the_long_run_matches_the_integrated_false_wins():
    peeking, fixed, planned = debrief.long_run().values()
    assert [each.false_wins.mean() for each in (peeking, fixed, planned)] == approx(
        [6 * 0.1098, 0.15, 0.15], abs=0.03
    )
    assert peeking.claimed.mean() > 1.5 * peeking.gained.mean()
    assert planned.days.mean() < fixed.days.mean()


def test_the_class_lasts_fifty_minutes_and_hides_each_answer():
    assert len(SLOTS) <= 9
    assert sum(slot.minutes for slot in SLOTS) == 50
    for slot in SLOTS:
        app = open_page("teach", step=slot.name)
        assert not headlines(app) and not app.error
        next(button for button in app.button if button.label == "Reveal the answer").click().run()
        assert headlines(app) and slot.reveal in sentences(app)[0]


def test_every_term_is_in_the_glossary_and_the_chapters_have_chinese():
    source = "".join(
        file.read_text(encoding="utf-8")
        for file in (Path(__file__).parents[2] / "pages").rglob("*.py")
    )
    assert set(re.findall(r'term="([^"]+)"', source)) <= set(TERMS)
    assert sum(bool(term.chinese) for term in TERMS.values()) == 16
