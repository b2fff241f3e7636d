"""A saved analysis that also holds a student's answers."""

import json
from dataclasses import dataclass, field, fields

from ...errors import CodaError
from ...spec import Specification
from ...teaching.exercise import Answers
from ..saving.document import Document


@dataclass(frozen=True)
class Answered(Document):
    """It holds no verdicts: marking judges the answers again."""

    answers: Answers = field(default_factory=dict)

    @classmethod
    def of(cls, document: Document, answers: Answers) -> "Answered":
        shared = {entry.name: getattr(document, entry.name) for entry in fields(Document)}
        return cls(**shared, answers=answers)

    def replacing(self, other: Document) -> "Answered":
        """A copy to write over `other`, which keeps the answers that only that holds."""
        return self.of(super().replacing(other), {**answers_in(other), **self.answers})

    def text(self) -> str:
        content = json.loads(super().text()) | {"answers": self.answers}
        return json.dumps(content, indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def parse(cls, text: str | bytes, opened_by: str, blank: Specification) -> "Answered":
        document = Document.parse(text, opened_by, blank)
        answers = json.loads(text).get("answers", {})
        if not isinstance(answers, dict) or not all(isinstance(a, list) for a in answers.values()):
            raise damaged_answers()
        return cls.of(document, answers)


def answers_in(document: Document) -> Answers:
    return document.answers if isinstance(document, Answered) else {}


def damaged_answers() -> CodaError:
    return CodaError("Its answers are damaged. Repair them in a text editor, or use another file.")
