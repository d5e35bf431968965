"""One simulated test, written in every shape of rows, gives the same users and means."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import data

START, END = datetime(2026, 3, 2), datetime(2026, 3, 22)
ARMS = ("control", "new")
TICKS = {"day": timedelta(1), "minute": timedelta(minutes=1), "second": timedelta(seconds=1)}
STYLES = {"day": "%Y-%m-%d", "minute": "%Y-%m-%d %H:%M", "second": "%Y-%m-%dT%H:%M:%S"}


def rounded(time, precision):
    return time - (time - START) % TICKS[precision]


@dataclass
class Person:
    """`entered` is None for someone who has an arm, but never reached the test."""

    id: str
    arm: str
    entered: datetime | None
    orders: list[tuple[datetime, float]]


class Truth:
    """A test, and its right answer, worked out one user at a time."""

    def __init__(self, rng, by_day=False):
        self.rng = rng
        self.entry_precision = str(rng.choice(list(TICKS)))
        self.order_precision = "day" if by_day else str(rng.choice(list(TICKS)))
        self.window = rng.choice([math.inf, 2, 7])
        self.rule = str(rng.choice(["sum", "any"]))
        spell = [str, "u{:06d}".format, "{:x}-kz".format][rng.integers(3)]
        numbers = rng.choice(900_000, rng.integers(500, 900), replace=False) + 100_000
        self.people = [self._person(spell(number)) for number in numbers]
        self.entrants = [each for each in self.people if each.entered]

    def _person(self, id):
        rng = self.rng
        arrived = START + timedelta(seconds=int(rng.integers(20 * 86_400)))
        # Many orders come within hours of arriving, where the precision of a time matters.
        delays = rng.uniform(-4, 12, rng.poisson(0.9)) * rng.choice([0.02, 1])
        times = {rounded(arrived + timedelta(each), self.order_precision) for each in delays}
        orders = [(time, round(rng.uniform(1, 99), 2)) for time in sorted(times) if time < END]
        entered = rounded(arrived, self.entry_precision) if rng.random() < 0.8 else None
        return Person(id, str(rng.choice(ARMS)), entered, orders)

    def since_entering(self, person, time):
        precision = "day" if self.entry_precision == "day" else self.order_precision
        return (rounded(time, precision) - rounded(person.entered, precision)) / timedelta(1)

    def counted(self, person):
        return [
            x for time, x in person.orders if 0 <= self.since_entering(person, time) <= self.window
        ]

    def value(self, person):
        return sum(self.counted(person)) if self.rule == "sum" else int(bool(self.counted(person)))

    def users(self, with_orders_of):
        """Return those whose window has ended by the last time that a shape holds."""
        times = [time for each in with_orders_of for time, _ in each.orders]
        last = max(times + [each.entered for each in self.entrants])
        return [
            each
            for each in self.entrants
            if self.window == math.inf or self.since_entering(each, last) >= self.window
        ]

    def entry(self, person):
        return person.entered and person.entered.strftime(STYLES[self.entry_precision])

    def time(self, time):
        return time.strftime(STYLES[self.order_precision])


@dataclass
class Shape:
    """`answers` are the truthful ones. A column's name in them stands for its random name."""

    table: pd.DataFrame
    users: list[Person]
    answers: dict[str, str] = field(default_factory=dict)
    events: pd.DataFrame | None = None
    sizes: dict[str, int] | None = None


def frame(rows, columns):
    return pd.DataFrame(rows, columns=columns.split())


def a_table_of_users(test):
    users = test.users(test.people)
    rows = [(each.id, each.arm, test.entry(each), test.value(each)) for each in users]
    return Shape(frame(rows, "ID ARM ENTRY VALUE"), users, {"joined": "ENTRY"})


def a_table_with_users_who_never_entered(test):
    users = test.users(test.people)
    never = frame(
        [(each.id, each.arm, None, 1) for each in test.people if not each.entered],
        "ID ARM ENTRY VALUE",
    )
    return Shape(pd.concat([a_table_of_users(test).table, never]), users, {"exposure": "ENTRY"})


def a_log_with_an_exposure_event(test):
    rows = [(each.id, each.arm, test.entry(each), "seen", None) for each in test.entrants]
    has_arm = test.rng.random() < 0.5
    rows += [
        (each.id, each.arm if has_arm else None, test.time(time), "paid", amount)
        for each in test.people
        for time, amount in each.orders
    ]
    if test.order_precision != "day":
        rows += rows[-40:]  # These were sent twice.
    users = test.users(test.people if has_arm else test.entrants)
    answers = {"exposure": "seen", "blank arms": "out"}
    return Shape(frame(rows, "ID ARM TIME LABEL VALUE"), users, answers)


def a_log_with_an_exposure_column(test):
    rows = [
        (each.id, each.arm, test.entry(each), time and test.time(time), amount)
        for each in test.people
        for time, amount in each.orders or [(None, None)]
    ]
    table = frame(rows, "ID ARM ENTRY TIME VALUE")
    return Shape(table, test.users(test.people), {"exposure": "ENTRY"})


def a_row_for_each_user_and_day(test):
    days = [START + timedelta(day) for day in range(-5, 20)]
    rows = [
        (each.id, each.arm, test.entry(each), test.time(day), dict(each.orders).get(day, 0))
        for each in test.entrants
        for day in days
    ]
    table = frame(rows, "ID ARM ENTRY TIME VALUE")
    return Shape(table, test.users(test.people), {"exposure": "", "joined": "ENTRY"})


def two_tables(test):
    assigned = [(each.id, each.arm, test.entry(each)) for each in test.entrants]
    orders = [(each.id, test.time(time), x) for each in test.people for time, x in each.orders]
    answers = {"joined": "ENTRY", "second table id": "BUYER"}
    users = test.users(test.people)
    return Shape(frame(assigned, "ID ARM ENTRY"), users, answers, frame(orders, "BUYER TIME VALUE"))


def orders_and_the_arms_sizes(test):
    users = test.users(test.people)
    orders = [(each.id, each.arm, amount) for each in users for amount in test.counted(each)]
    table = frame(orders, "ID ARM VALUE").assign(ORDER=[f"r{n}" for n in range(len(orders))])
    sizes = {arm: sum(each.arm == arm for each in users) for arm in ARMS}
    return Shape(table, users, sizes=sizes)


SHAPES = [
    a_table_of_users,
    a_table_with_users_who_never_entered,
    a_log_with_an_exposure_event,
    a_log_with_an_exposure_column,
    a_row_for_each_user_and_day,
    two_tables,
    orders_and_the_arms_sizes,
]


def saved_and_read(table, names, rng):
    shuffled = table.sample(frac=1, random_state=rng)[rng.permutation(table.columns)]
    return data.read_text({"t.csv": shuffled.rename(columns=names).to_csv(index=False).encode()})


def users_and_means(prepared):
    arrays = prepared.arrays
    (values,) = arrays["metrics"].values()
    by_arm = {name: values[arrays["arm"] == code] for code, name in enumerate(arrays["arms"])}
    return [figure for arm in ARMS for figure in (len(by_arm[arm]), by_arm[arm].mean())]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("write", SHAPES)
def test_truthful_answers_give_the_true_users_and_means_and_none_give_those_or_a_question(
    write, seed
):
    rng = np.random.default_rng([seed, SHAPES.index(write)])
    test = Truth(rng, by_day=write is a_row_for_each_user_and_day)
    shape = write(test)
    by_arm = [[test.value(each) for each in shape.users if each.arm == arm] for arm in ARMS]
    true = approx([figure for values in by_arm for figure in (len(values), np.mean(values))])

    columns = ["ID", "BUYER", "ORDER", "ARM", "ENTRY", "TIME", "LABEL", "VALUE"]
    names = {each: "".join(rng.choice(list("bcdfghjklmpqrvwxz"), 6)) for each in columns}
    table = data.Profile(saved_and_read(shape.table, names, rng))
    events = None if shape.events is None else saved_and_read(shape.events, names, rng)
    roles = data.suggest(table).complete(data.Roles(names["ARM"], names["VALUE"]))
    truthful = {key: names.get(answer, answer) for key, answer in shape.answers.items()} | {
        "window": "all" if test.window == math.inf else f"{test.window:g}",
        f"rule:{names['VALUE']}": test.rule,
        "event time": names["TIME"],
        "earlier": "out",
        "unit": "" if roles.unit == names["ID"] else names["ID"],
    }

    # Each round gives one more answer, and only one that was asked for.
    answers = {}
    if shape.sizes:
        with pytest.raises(data.Unanswered):
            data.prepare(table, roles)
        answers = {f"rule:{names['VALUE']}": test.rule}
    while True:
        try:
            prepared = data.prepare(table, roles, answers, events=events, users=shape.sizes)
            break
        except data.Unanswered as open_point:
            key = open_point.question.key
            assert key not in answers
            answers[key] = truthful[key]
    assert users_and_means(prepared) == true
