"""What a table leaves open is asked, and never guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar, cast

from .errors import DataError

Answer = TypeVar("Answer", bound=str)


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
        choices = " or ".join(map(repr, question.options))
        super().__init__(f"{question.text} Pass answers={{{question.key!r}: ...}}, with {choices}.")


@dataclass
class Interview:
    """Gives the answers so far, and remembers what was asked, so that a page can show it."""

    answers: Mapping[str, str] = field(default_factory=dict)
    asked: dict[str, Question] = field(default_factory=dict)

    @classmethod
    def of(cls, answers: "Answers") -> "Interview":
        return answers if isinstance(answers, Interview) else cls(answers or {})

    def ask(
        self, key: str, text: str, options: Mapping[Answer, str], default: Answer | None = None
    ) -> Answer:
        question = self.asked.setdefault(key, Question(key, text, dict(options.items()), default))
        answer = self.answers.get(key, default)
        if answer is None or answer not in options:
            raise Unanswered(question)
        return cast(Answer, answer)


Answers = Mapping[str, str] | Interview | None
