"""How much of checkout_v2 has been seen, which every step of this lesson can change."""

from pages.parts.settings import Slider

from .. import checkout_results


def _users(percent: int) -> str:
    return f"{checkout_results.users_seen(percent):,}"


SEEN = Slider("Users seen", "seen", 5, 100, 5, _users)


def lift_code(percent: int, adjusted: bool = False) -> str:
    users = f"users = data.checkout_v2().head({checkout_results.users_seen(percent)})"
    covariate = ", users.pre_visits" if adjusted else ""
    return f'{users}; lift = stats.compare(users.converted, users.group == "B"{covariate}).lift'
