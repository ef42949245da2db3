"""``demo``."""

from pathlib import Path

import click

from outburst.cli.options import (
    OUTPUT,
    PATH,
    command,
    option,
)
from outburst.cli.output import Output
from outburst.language import say

FILES = ("past_records.csv", "new_faces.csv", "model.json", "forecast.csv", "report.html", "ledger.html")


@command(say("Train and forecast on a simulated example, and write its sheets as templates."))
@option("--out", say("The folder to write to."), "DIR", type=PATH, default="outburst-demo")
@option(
    "--seed", say("The same seed gives the same result."), "N", type=click.IntRange(0, 2**31 - 1), default=0
)
@OUTPUT
def demo(out: Path, seed: int, output: Output) -> None:
    from outburst.assessment.entries import assessment_json
    from outburst.files import replacing
    from outburst.library.ledger import ledger
    from outburst.report.demo import demo_document, demo_summary
    from outburst.report.html import write_report
    from outburst.report.results import write_results
    from outburst.report.sheets import write_sheet
    from outburst.training.options import FitOptions
    from outburst.workflows.demo import (
        APPROACH_FILE,
        APPROACH_RULES,
        HEADING_FILE,
        approach_rules,
        protect_own_work,
        templates,
    )
    from outburst.workflows.explain import explain
    from outburst.workflows.predict import predict
    from outburst.workflows.train import train

    past, new, model, forecast, report, forms = (out / name for name in FILES)
    protect_own_work(out, seed, [model, forecast, report, forms])
    sheets = {out / name: frame for name, frame in templates(seed).items()}
    for path, frame in sheets.items():
        write_sheet(frame, path)
    with replacing(rules := out / APPROACH_RULES) as file:
        file.write(approach_rules())
    with output.progress() as progress:
        training = train([past], fitting=FitOptions(seed=seed), progress=progress)
    training.model.save(model)
    assessment = predict(training.model, new)
    write_results(assessment, forecast)
    heading = ledger(out / HEADING_FILE)
    heading.save_report(forms)
    approach = ledger(out / APPROACH_FILE, model=training.model, rules=rules).details
    explanation = explain(assessment)
    write_report(demo_document(training.model, explanation, heading.details, approach), report)
    output.show(
        lambda: assessment_json(assessment), lambda: demo_summary(assessment, heading.details, approach)
    )
    others = [path.name for path in (*sheets, rules, model, forecast, forms)]
    output.tell(
        say("Open {report} for the whole report. Beside it: {files}.", report=str(report), files=others)
    )
