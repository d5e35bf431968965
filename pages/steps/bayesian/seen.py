"""What this lesson's steps share: how much of checkout_v2 has been seen, and what that shows."""

import stats
from pages.parts import formats
from pages.parts.scene import Headline
from pages.parts.settings import Slider

from .. import checkout_results


def _users(percent: int) -> str:
    return f"{checkout_results.users_seen(percent):,}"


SEEN = Slider("Users seen", "seen", 5, 100, 5, _users)


def credible_interval(posterior: stats.Posterior) -> Headline:
    interval = formats.interval(posterior.low, posterior.high)
    return Headline("95% credible interval", interval, term="credible interval")


def lift_code(percent: int, adjusted: bool = False) -> str:
    users = f"users = data.checkout_v2().head({checkout_results.users_seen(percent)})"
    covariate = ", users.pre_visits" if adjusted else ""
    return f'{users}; lift = stats.compare(users.converted, users.group == "B"{covariate}).lift'
