"""One way to print each kind of number."""

import math
from collections.abc import Callable

from stats import AfterStopping, Estimate, Rate

type Format = Callable[[float], str]


def decimal(value: float, digits: int = 2, *, signed: bool = False) -> str:
    rounded = round(float(value), digits) + 0.0
    return f"{rounded:{'+' if signed and rounded else ''},.{digits}f}".replace("-", "−")


def number(value: float, figures: int = 4, *, signed: bool = False) -> str:
    """A value in a metric's own units, to some significant figures."""
    size = math.floor(math.log10(abs(value))) if value else 0
    if not -8 < size < 15:
        return f"{value:{'+' if signed else ''}.{figures - 1}e}".replace("-", "−")
    text = decimal(value, max(figures - 1 - size, 0), signed=signed)
    return text.rstrip("0").rstrip(".") if "." in text else text


def change(value: float) -> str:
    return number(value, signed=True)


def count(value: float) -> str:
    return decimal(value, 0)


def lift(value: float) -> str:
    """A change as a percentage of the baseline."""
    return decimal(100 * value, 2 if abs(value) < 1 else 0, signed=True) + "%"


def points(value: float, *, signed: bool = True) -> str:
    """A gap between two rates."""
    return f"{number(100 * value, 3, signed=signed)} points"


def loss(value: float) -> str:
    """An expected loss in a rate."""
    return "under 0.00001 points" if value < 1e-7 else points(value, signed=False)


def share(value: float, digits: int = 1) -> str:
    return decimal(100 * value, digits) + "%"


def gap_in_shares(value: float, digits: int = 1, *, signed: bool = False) -> str:
    """To a fixed digit, like the shares themselves."""
    return f"{decimal(100 * value, digits, signed=signed)} points"


def chance(value: float) -> str:
    """A probability, which is never rounded to certainty."""
    return "over 99.9%" if value > 0.999 else "under 0.1%" if value < 0.001 else share(value)


def p(value: float) -> str:
    if value < 0.001:
        return "p < 0.001"
    return f"p = {value:.{4 if value < 0.01 else 3}f}"


def p_line(value: float) -> str:
    """A threshold on p, which may be far below 0.001."""
    return f"p < {number(value, 2)}" if value >= 1e-7 else "p < 0.0000001, or stricter"


def interval(low: float, high: float, style: Format = lift) -> str:
    return f"{style(low).removesuffix(' points')} to {style(high)}"


def estimate(result: Estimate | AfterStopping, style: Format = lift) -> str:
    return (
        f"{style(result.value)} "
        f"({interval(result.low, result.high, style).removesuffix(' points')})"
    )


def simulated(rate: Rate) -> str:
    if rate.value > 0.99:
        return "over 99%"
    return f"{share(rate.value)} ± {decimal(100 * rate.margin, 1)}"


def plural(amount: float, noun: str) -> str:
    return f"{count(amount)} {noun}{'' if amount == 1 else 's'}"
