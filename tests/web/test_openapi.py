import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings, strategies
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from outburst.web.app import create_app

CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]
FACE = {
    "ground_stress": 18,
    "firmness": 0.4,
    "depth": 600,
    "gas_pressure": 0.8,
    "gas_content": 7,
    "delta_p": 15,
}


@pytest.fixture(scope="module")
def described(tmp_path_factory, training):
    app = create_app(tmp_path_factory.mktemp("described"))
    app.state.outburst.models.keep(training.model, "example")
    schema = schemathesis.openapi.from_dict(app.openapi())
    schema.app = app
    return schema


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
@settings(max_examples=5, suppress_health_check=list(HealthCheck))
@given(data=strategies.data())
def test_generated_requests_cause_no_server_error(described, training, mode, data):
    for operation in described.get_all_operations():
        case = data.draw(operation.ok().as_strategy(generation_mode=mode))
        # A made-up id would stop every request at the door.
        if case.path in ("/api/predict", "/api/explain") and isinstance(case.body, dict):
            case.body["model"] = training.model.id
        case.call_and_validate(base_url="http://localhost", checks=CHECKS)


@pytest.mark.parametrize("command", ["check", "predict", "explain"])
def test_real_answers_match_their_description(described, training, command):
    body = {"rows": [FACE]} | ({} if command == "check" else {"model": training.model.id})
    case = described[f"/api/{command}"]["POST"].Case(body=body, media_type="application/json")
    assert case.call_and_validate(base_url="http://localhost", checks=CHECKS).status_code == 200
