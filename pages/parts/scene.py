"""A step is a function: settings in, a scene out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from textwrap import dedent
from typing import Any, NamedTuple
from urllib.parse import urlencode

from .chart import Chart
from .settings import Control, changed, controls, to_link


class Headline(NamedTuple):
    """A large number. `term` names the glossary entry that explains its label."""

    label: str
    value: str
    note: str = ""
    term: str = ""


class Table(NamedTuple):
    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


class Hood(NamedTuple):
    """Markdown with the formula, and Python whose last line prints one of the scene's figures.

    `textbook` lists the functions whose source is shown.
    """

    text: str
    code: str
    textbook: Sequence[Callable[..., Any]] = ()
    tables: Sequence[Table] = ()

    @property
    def program(self) -> str:
        return "from abplayground import data, stats\n\n" + dedent(self.code).strip()


class Card(NamedTuple):
    """A small picture that leads somewhere."""

    title: str
    chart: Chart
    text: str
    link: str
    invitation: str


@dataclass(frozen=True)
class Scene:
    """All that a step shows for one value of its settings.

    The words are the step's answer, which a presenter can hide. `hood` is only called when opened.
    """

    charts: Sequence[Chart] = ()
    sentence: str = ""
    headlines: Sequence[Headline] = ()
    hood: Callable[[], Hood] | None = None
    _: KW_ONLY
    lead: str = ""
    table: Table | None = None
    cautions: Sequence[str] = ()

    @classmethod
    def refusal(cls, reason: Exception) -> Scene:
        return cls(cautions=[str(reason)])


@dataclass(frozen=True, eq=False)
class Screen[Settings]:
    """What a link can open. `name` is its place in the link, and never changes; `title` may.

    A link lists the settings that differ from the `defaults`. A reader who comes by the course's
    path starts from those, with the changes in `opening`. `intro` is marked up as in `markup.prose`.
    """

    page: str
    name: str
    question: str
    intro: str
    defaults: Settings
    _: KW_ONLY
    title: str = ""
    opening: Callable[[], Mapping[str, Any]] = dict

    @property
    def key(self) -> str:
        return f"{self.page}/{self.name}"

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def opening_settings(self) -> Settings:
        return changed(self.defaults, self.opening())

    def query(self, settings: Settings) -> dict[str, str]:
        return ({"step": self.name} if self.name else {}) | to_link(settings, self.defaults)

    def link(self, **changes: Any) -> str:
        """The address of this screen as it opens, with any changes."""
        return f"{self.page}?{urlencode(self.query(changed(self.opening_settings, changes)))}"


@dataclass(frozen=True, eq=False)
class Step[Settings](Screen[Settings]):
    """A screen that a scene fills.

    `live` names the setting whose frames go to the browser together, and `play` gives it a Play
    button. `guess` is asked before the reader moves it. A presenter's Reveal makes the changes in
    `reveal`, or else plays to the end. Frames of `private` settings stay out of the shared cache.
    """

    scene: Callable[[Settings], Scene]
    _: KW_ONLY
    live: str = ""
    play: bool = False
    guess: str = ""
    reveal: Mapping[str, Any] = field(default_factory=dict)
    live_is_the_answer: bool = False
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    playground: bool = False
    private: Callable[[Settings], bool] = lambda settings: False

    def live_control(self, settings: Settings) -> Control | None:
        control = controls(settings).get(self.live)
        return control if control and control.when(settings) else None

    def revealing(self, settings: Settings) -> Mapping[str, Any]:
        control = self.live_control(settings)
        return self.reveal or ({self.live: control.stops[-1]} if control and self.play else {})


@dataclass(frozen=True, eq=False)
class Reading(Screen["NoSettings"]):
    """A screen with no controls: `cards`, and the app's own `html`."""

    cards: Callable[[], Sequence[Card]] = tuple
    html: Callable[[], str] = str


@dataclass(frozen=True)
class NoSettings:
    pass


@dataclass(frozen=True)
class Lesson:
    """`question` is the shop owner's, and `answer` follows the last step.

    `released_first` names the step that a link means if it has settings and no step.
    """

    title: str
    question: str
    steps: Sequence[Screen[Any]]
    answer: str = ""
    _: KW_ONLY
    released_first: str = ""
    traps: Sequence[str] = ()
    questions: Sequence[tuple[str, str]] = ()
    papers: Sequence[str] = ()
