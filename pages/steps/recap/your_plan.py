"""Five points to write down before a test, which lead to Plan."""

from pages.parts import markup
from pages.parts.scene import NoSettings, Reading

POINTS = """
    1. **The metric and the size.** Name one main metric, and the smallest lift that is worth
       finding. Make that your [[MDE]], and get enough users for 80% [[power]].
    2. **The analysis.** Say if you will use [[CUPED]], and name a [[covariate]] from before the
       test. If you will use a [[prior]], write that down too.
    3. **The looks and the line.** Look at the end of each whole week, against an [[O'Brien–Fleming
       line|O'Brien–Fleming boundary]].
    4. **The guardrails.** Name the metrics that must not get worse. Watch them with an
       [[always-valid]] line, and stop at once if one clearly does.
    5. **After an early win.** Say that the lift is probably too large, and keep a [[holdout]] to
       measure it again.

    The [Plan page](plan) works out the size and the lines, and gives you the plan as a file. Or
    test yourself first, with [a game and twelve exercises](practice).
    """

STEP = Reading(
    "recap",
    "Your plan",
    "What should you write down before your test starts?",
    "A plan stops you from choosing after you have seen the result. It must also make the right "
    "choices. Here are five.",
    NoSettings(),
    html=lambda: f'<div class="prose large">{markup.prose(POINTS)}</div>',
)
