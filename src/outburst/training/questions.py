"""What only the mine can say about its outcomes: which level is quiet, and what a blank means.

A program cannot be asked, so training goes on without an answer, on the cautious side: blank rows are
skipped, and a model that does not know its quiet level gives no green.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from outburst import catalogue
from outburst.findings import Finding
from outburst.language import Message, Setting, Text, say
from outburst.learning.parameters import check_choice
from outburst.model.schema import BLANKS_UNKNOWN, QUIET_LEVEL_UNKNOWN, Target
from outburst.reading import Table
from outburst.training.options import FitOptions
from outburst.training.targets import NO_LEVEL, blank_outcomes, choose_target, outcomes_of

# Where quiet faces are written out, fewer blanks than this share are taken for ordinary gaps.
USUAL_GAPS = 0.2


@dataclass(frozen=True)
class OutcomeQuestion:
    """``answers`` gives, in words, each value that the option ``keyword`` can take."""

    kind: str
    text: Message
    keyword: str
    answers: dict[str, Text]

    @property
    def finding(self) -> Finding:
        """The question, with the way to answer it."""
        yes, no = (Setting(self.keyword, value) for value in self.answers)
        message = say("{question} If so, use {yes}; if not, {no}.", question=self.text, yes=yes, no=no)
        return Finding(self.kind, message)

    def to_json(self) -> dict[str, Any]:
        answers = {value: str(words) for value, words in self.answers.items()}
        return {"kind": self.kind, "text": str(self.text), "option": self.keyword, "answers": answers}


Ask = Callable[[OutcomeQuestion], str]


def with_answers(tables: Sequence[Table], options: FitOptions, ask: Ask) -> FitOptions:
    while questions := open_questions(tables, options):
        question = questions[0]
        answer: dict[str, Any] = {question.keyword: ask(question)}
        check_choice(question.keyword, answer[question.keyword], question.answers)
        options = replace(options, **answer)
    return options


def open_questions(tables: Sequence[Table], options: FitOptions) -> list[OutcomeQuestion]:
    """In the order to ask them: the answer on blanks may settle the quiet level too."""
    target = choose_target(tables, options, [])
    if not target.about_outbursts:
        return []
    questions = [
        None if options.blank_outcome else _about_blanks(tables, target),
        None if options.no_outburst else _about_lowest_level(target),
    ]
    return [question for question in questions if question]


def _about_blanks(tables: Sequence[Table], target: Target) -> OutcomeQuestion | None:
    blank = np.concatenate([blank_outcomes(target, table) for table in tables])
    quiet_written = target.quiet and any((outcomes_of(target, table) == 0).any() for table in tables)
    if blank.all() or blank.sum() <= (USUAL_GAPS * len(blank) if quiet_written else 0):
        return None
    text = say(
        '{count} of {rows} rows have a blank or a dash for "{column}". Were these faces without an outburst?',
        count=int(blank.sum()),
        rows=len(blank),
        column=target.header,
    )
    answers: dict[str, Text] = {
        "quiet": say("Yes: a blank means that there was no outburst."),
        "skip": say("No: the outcome is not known, so skip those rows."),
    }
    return OutcomeQuestion(BLANKS_UNKNOWN, text, "blank_outcome", answers)


def _about_lowest_level(target: Target) -> OutcomeQuestion | None:
    if not target.labels or target.quiet or catalogue.is_outburst_size(target.labels[0]):
        return None
    lowest = target.labels[0]
    answers: dict[str, Text] = {
        lowest: say('Yes: "{level}" is a face without an outburst.', level=lowest),
        NO_LEVEL: say("No: every level is an outburst."),
    }
    text = say('Does the lowest level, "{level}", mean that there was no outburst?', level=lowest)
    return OutcomeQuestion(QUIET_LEVEL_UNKNOWN, text, "no_outburst", answers)
