"""In a browser: a form, the set-up that it offers, one confirmation, and the form to sign."""

from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
FORM = Path(__file__).parents[2] / "reading/forms/cases/ordinary/tick_boxes.xlsx"


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("workspace")) as running:
        yield running


def test_a_first_form_gets_its_advance(visit, choose):
    page = visit("/import")
    choose(page, FORM)
    page.get_by_text("Set it up as a new face").click()
    page.fill("[name='prediction.angle']", "-20, 0, 20")
    page.fill("[name='prediction.dip']", "0")
    page.locator("summary", has_text="Structures ahead").click()
    page.fill("[name='structures.0.chainage']", "180m")
    page.fill("[name='structures.1.chainage']", "K0+300")
    expect(page.locator("#sketch")).to_contain_text("allows 7.3 m")
    expect(page.locator("form.setup")).to_have_attribute("data-state", "ready")
    page.reload()
    expect(page.locator("[name='structures.1.chainage']")).to_have_value("K0+300")
    page.get_by_text("Save, and return to the import").click()
    expect(page.locator(".follows")).to_contain_text("7.0 m")
    page.fill("#reader", "王工")
    page.get_by_text("I have read these").click()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_text("Open the form").click()
    expect(page.locator(".paper")).to_contain_text("王工")
