"""Three questions to answer in your own words."""

from pages.parts import markup
from pages.parts.scene import NoSettings, Reading

QUESTIONS = {
    "1. Explain CUPED. Why is it fair, and how much does it gain?": """
        We predict each user's metric from their past, subtract the prediction, and compare the
        groups on what is left. The past came before the coin, so on average both groups lose the
        same amount, and there is no [[bias]].

        The prediction has ρ times the metric's spread, so it takes ρ² of the [[variance]] with it.
        That saves about ρ² of the users. It does little for new users, or when ρ is small.
        """,
    "2. Your manager wants to check the test every day. What do you say?": """
        Each look gives chance another try, so 14 looks at 1.96 raise 22% [[false alarms|false
        alarm]]. We can still look, if we plan the looks and raise the [[line]] until they spend 5%
        together.

        For the decision I would use weekly looks with an O'Brien–Fleming line, which keeps nearly
        all the [[power]]. For [[guardrails|guardrail]] I would use an [[always-valid]] line. If we
        stop early, the lift is probably too large, so I would keep a [[holdout]].
        """,
    "3. How does a Bayesian answer differ from a p-value?": """
        A [[p-value]] says how often chance alone would make a gap this large. A Bayesian analysis
        combines a [[prior]] with the data, and says how likely it is that B is better, and what a
        wrong choice would cost.

        With many users and a wide prior, the two lead to the same choice. A prior from past tests
        pulls lucky estimates back. With either method, you may stop early only if your line was
        made for that.
        """,
}


def html() -> str:
    parts = (
        f'<h3>{question}</h3><textarea data-keep rows="2" aria-label="Your answer to question {number}" '
        f'placeholder="Your answer"></textarea>{markup.fold("Compare with a model answer", markup.prose(answer))}'
        for number, (question, answer) in enumerate(QUESTIONS.items(), 1)
    )
    return f'<div class="prose">{"".join(parts)}</div>'


STEP = Reading(
    "recap",
    "Three interview questions",
    "Can you explain it to someone else?",
    "Answer each question first, in writing or aloud. What you type stays in this browser tab.",
    NoSettings(),
    html=html,
)
