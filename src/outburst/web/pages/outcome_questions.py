"""The Train page's questions on quiet faces. An answered one stays on the page, so that it can be changed."""

from dataclasses import dataclass

from msgspec import structs

from outburst.language import Text
from outburst.reading import Table
from outburst.training.questions import OutcomeQuestion, open_questions
from outburst.web.controls import TITLES
from outburst.web.queries import FitQuery


@dataclass(frozen=True)
class Asked:
    question: OutcomeQuestion
    answer: str | None

    @property
    def title(self) -> Text:
        return TITLES[self.question.keyword]


def asked_about_outcomes(table: Table, query: FitQuery) -> tuple[list[Asked], FitQuery]:
    """The questions up to the first open one, and the query with only the answers that fit them.

    The draft may still hold an answer that was given for another target.
    """
    asked: list[Asked] = []
    settled = structs.replace(query, no_outburst=None, blank_outcome=None)
    while questions := open_questions([table], settled.fitting()):
        question = questions[0]
        answer = getattr(query, question.keyword)
        if answer not in question.answers:
            return [*asked, Asked(question, None)], settled
        asked.append(Asked(question, answer))
        settled = structs.replace(settled, **{question.keyword: answer})
    return asked, settled
