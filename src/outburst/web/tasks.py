"""The work that runs as a job. The training libraries are imported only in the job's own process."""

from dataclasses import replace
from importlib import import_module

from outburst.assessment.site import Site
from outburst.files import Upload
from outburst.language import speaking
from outburst.progress import Progress
from outburst.report.charts import bars
from outburst.report.document import Document, Figure, Paragraph
from outburst.report.html import render_fragment
from outburst.report.portable import portable
from outburst.web.queries import FitQuery
from outburst.web.worker import JobResult
from outburst.workflows.learn import Lesson, train_lesson

# The other cores stay free for assessments, and a cancelled job leaves no process behind.
WORKERS = 1


def warm_up() -> None:
    """Loading the libraries takes longer than most jobs."""
    for module in ("outburst.workflows.train", "outburst.learning.monotone.estimators"):
        import_module(module)


def start_chart_engine() -> None:
    """In the server's own process, where a job's charts are drawn."""
    render_fragment(Document("", [Figure("", "", lambda: bars([""], [0], ""))], []))


def training(file: Upload, query: FitQuery, site: Site, language: str, progress: Progress) -> JobResult:
    from outburst.report.training import training_document
    from outburst.workflows.train import train

    with speaking(language):
        result = train(
            [file], query.method, query.fitting(), query.reading(), site, None, progress, WORKERS, query.group
        )
        return JobResult(portable(training_document(result)), result.model.content)


def learning(lesson: Lesson, site: Site, language: str, progress: Progress) -> JobResult:
    from outburst.report.training import training_document

    with speaking(language):
        result = train_lesson(lesson, site, progress, WORKERS)
        report = training_document(result)
        report = replace(report, conclusion=[*report.conclusion, *map(Paragraph, lesson.notes)])
        return JobResult(portable(report), result.model.content)


def comparing(file: Upload, query: FitQuery, site: Site, language: str, progress: Progress) -> JobResult:
    from outburst.report.comparing import comparison_document
    from outburst.training.holding_out import Holdout
    from outburst.workflows.compare import compare

    holdout = Holdout(query.group, query.time)
    with speaking(language):
        result = compare(
            [file], query.methods, query.fitting(), query.reading(), site, holdout, WORKERS, progress
        )
        return JobResult(portable(comparison_document(result)))


def example_training(file: Upload, progress: Progress) -> JobResult:
    from outburst.workflows.train import train

    return JobResult(model=train([file], progress=progress).model.content)
