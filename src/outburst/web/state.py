"""What one running server holds, and the workflows called with it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends
from starlette.requests import Request

from outburst.assessment.assess import Assessment
from outburst.model import Model
from outburst.rules import Rulebook
from outburst.sensors.history import SensorHistory
from outburst.warning.warner import Warner
from outburst.web.jobs import Jobs
from outburst.web.queries import PredictQuery, RegionQuery, Sent, receive, receive_several
from outburst.workflows.check import check
from outburst.workflows.predict import predict
from outburst.workspace.answers import AnswerStore
from outburst.workspace.book import MineBook
from outburst.workspace.database import Database
from outburst.workspace.history import History
from outburst.workspace.layouts import LayoutStore
from outburst.workspace.models import ModelStore
from outburst.workspace.page_drafts import PageDraftStore
from outburst.workspace.snapshot import Snapshot
from outburst.workspace.warnings import warner_of


@dataclass(frozen=True)
class ServerState:
    models: ModelStore
    history: History
    jobs: Jobs
    token: str | None
    database: Database
    answers: AnswerStore
    book: MineBook

    @classmethod
    def opened(cls, workspace: Path, token: str | None, rule_file: Path | None) -> "ServerState":
        database = Database(workspace)
        book = MineBook.opened(database, rule_file)
        return cls(
            ModelStore(database), History(database), Jobs(), token, database, AnswerStore(database), book
        )

    def reopened(self) -> "ServerState":
        """After a restore, which may have brought the mine's rules, and taken away a job's kept model."""
        for job in self.jobs.all():
            job.kept_as = None
        book = MineBook(self.database, self.rules) if self.rules.content else MineBook.opened(self.database)
        return replace(self, models=ModelStore(self.database), book=book)

    @property
    def rules(self) -> Rulebook:
        return self.book.rules

    @property
    def drafts(self) -> PageDraftStore:
        return PageDraftStore(self.database)

    @property
    def layouts(self) -> LayoutStore:
        return LayoutStore(self.database)

    def model_in(self, sent: Sent) -> Model | None:
        return self.models.get(str(sent.fields["model"])) if "model" in sent.fields else None

    @property
    def sensors(self) -> SensorHistory:
        return SensorHistory(self.database.path.parent)

    def warner(self, simulated: bool = False, snapshot: Snapshot | None = None) -> Warner:
        """Until a model is chosen, the simulated faces have the example's."""
        model = self.models.chosen()
        if model is None and simulated and (example := self.models.example_id()):
            model = self.models.get(example)
        return warner_of(snapshot or self.book.snapshot(), simulated, model, self.sensors)

    def chosen_model(self, query: PredictQuery | RegionQuery) -> Model | None:
        return self.models.get(query.model) if query.model else None

    def assess(self, data: Any, model: Model | None, query: PredictQuery) -> Assessment:
        site = query.site(self.rules)
        if model is None:
            return check(data, query.reading(), site)
        return predict(model, data, query.reading(), site, query.alarm_at, query.size_classes)


def state_of(request: Request) -> ServerState:
    return request.app.state.outburst


Held = Annotated[ServerState, Depends(state_of)]
Form = Annotated[Sent, Depends(receive)]
FormOfFiles = Annotated[Sent, Depends(receive_several)]
