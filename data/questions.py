"""What a table leaves open is asked, and never guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import cast

from .errors import DataError

MOST_LISTED = 20


@dataclass(frozen=True)
class Question:
    """`options` maps each possible answer to its words."""

    key: str
    text: str
    options: Mapping[str, str]
    default: str | None = None


class Unanswered(DataError):
    def __init__(self, question: Question) -> None:
        self.question = question
        listed = list(question.options.items())[:MOST_LISTED]
        choices = " or ".join(
            repr(answer) if answer == words else f"{answer!r} ({words})" for answer, words in listed
        )
        more = ", or another of its options" if len(question.options) > MOST_LISTED else ""
        super().__init__(
            f"{question.text} Pass answers={{{question.key!r}: ...}}, with {choices}{more}."
        )


@dataclass
class Interview:
    """Gives the answers so far, and remembers what was asked, so that a page can show it.

    `prefix` starts each key, which keeps two tables' questions apart.
    """

    answers: Mapping[str, str] = field(default_factory=dict)
    asked: dict[str, Question] = field(default_factory=dict)
    prefix: str = ""

    @classmethod
    def of(cls, answers: Answers) -> Interview:
        return answers if isinstance(answers, Interview) else cls(answers or {})

    def about(self, prefix: str) -> Interview:
        """Return the same interview, with this start to each of its keys."""
        return replace(self, prefix=prefix)

    def aside(self) -> Interview:
        """Return an interview with the same answers, whose questions this one does not show."""
        return replace(self, asked={})

    def answer(self, key: str) -> str | None:
        return self.answers.get(self.prefix + key)

    def ask[Answer: str](
        self, key: str, text: str, options: Mapping[Answer, str], default: Answer | None = None
    ) -> Answer:
        key = self.prefix + key
        question = self.asked.setdefault(key, Question(key, text, dict(options.items()), default))
        answer = self.answers.get(key, default)
        if answer is None or answer not in options:
            raise Unanswered(question)
        return cast(Answer, answer)


type Answers = Mapping[str, str] | Interview | None
