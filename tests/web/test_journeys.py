"""The pages in a real browser, used as an engineer would."""

import re

import openpyxl
import polars as pl
from playwright.sync_api import expect

from outburst import load_model
from outburst.simulation import simulate_faces

HEADLINE = "#result .conclusion > p >> nth=0"


def test_a_face_is_assessed_in_chinese_saved_and_found_again(visit):
    page = visit("/face", "zh-CN")
    page.get_by_label("工作面", exact=True).fill("东翼1203")
    page.locator("#reading-gas_pressure").fill("0.5")
    page.locator("#reading-gas_content").fill("5")
    expect(page.locator(HEADLINE)).to_have_class("green")
    page.locator("#reading-gas_pressure").fill("900")
    page.get_by_label("单位: 瓦斯压力").select_option("kPa")
    expect(page.locator('[data-name="drainage"]')).to_contain_text("0.9 → 0.73 MPa")
    expect(page.locator(HEADLINE)).to_contain_text(re.compile("■.*危险"))
    expect(page.locator("#outlook svg")).to_be_visible()
    page.get_by_role("button", name="存入历史记录").click()
    expect(page.locator("#notice")).to_contain_text("已存为")

    page.get_by_role("link", name="English").click()
    expect(page.locator(HEADLINE)).to_have_text("■ Statutory verdict: Danger")
    expect(page.get_by_label("Unit: gas pressure")).to_have_value("kPa")
    page.get_by_role("link", name="History").click()
    page.get_by_role("searchbox").fill("1203")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".listing tbody tr")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert pl.read_csv(download.value.path()).select("Face or file", "Verdict").rows() == [
        ("东翼1203", "Danger")
    ]
    with page.expect_popup() as record:
        page.get_by_role("link", name="东翼1203").click()
    expect(record.value.locator("main[lang=zh]")).to_contain_text("900")


def test_green_never_outlives_its_values(visit):
    page = visit("/face?reading.gas_pressure=0.5&reading.gas_content=5")
    green, pressure = page.locator(".green:visible"), page.locator("#reading-gas_pressure")
    expect(green.first).to_be_visible()
    held = []
    page.route("**/face/verdict*", lambda route: held.append(route))
    with page.expect_request("**/face/verdict*"):
        pressure.fill("0.6")
        assert green.count() == 0
    expect(page.get_by_text("Out of date")).to_be_visible()
    expect(page.get_by_role("button", name="Save to history")).to_be_disabled()
    with page.expect_request("**/face/verdict*"):
        pressure.fill("0.9")
    while len(held) < 2:
        page.wait_for_timeout(20)

    # The answer for 0.6 arrives after the answer for 0.9.
    held[1].continue_()
    expect(page.locator(HEADLINE)).to_contain_text("Danger")
    held[0].fulfill(body='<div id="result"><p class="green">Below limits</p></div>', content_type="text/html")
    expect(page.locator("#outlook:not(.stale) svg")).to_be_visible()
    expect(page.locator(HEADLINE)).to_contain_text("Danger")

    page.unroute("**/face/verdict*")
    pressure.fill("0.5")
    expect(green.first).to_be_visible()
    page.route("**/face/verdict*", lambda route: route.abort())
    pressure.fill("0.95")
    expect(page.locator("#result")).to_contain_text("No answer from the program")
    assert page.locator(".green").count() == 0


def test_a_gbk_sheet_is_corrected_in_place_sorted_and_downloaded(visit, choose, tmp_path):
    text = "工作面,瓦斯压力,测值甲,<b>粗</b>\n东一,300,4,3\n<i>东二</i>,740,5,2\n东三,200,9,=1+1\n"
    (tmp_path / "五月.csv").write_bytes(text.encode("gbk"))
    page = visit("/sheet")
    choose(page, tmp_path / "五月.csv")
    expect(page.locator("#result")).to_contain_text("Nothing is assessed")
    page.get_by_label("Unit: 瓦斯压力").select_option(label="kPa")
    expect(page.locator(HEADLINE)).to_contain_text("1 in danger, 2 undetermined")
    page.get_by_label("Understood as: 测值甲").select_option(label="gas content")
    expect(page.locator(HEADLINE)).to_contain_text("2 in danger, 1 undetermined")
    page.get_by_label("Understood as: <b>粗</b>").select_option(label="Set it aside")
    expect(page.locator(HEADLINE)).to_contain_text("2 in danger, 0 undetermined, 1 below")
    faces = page.locator('[data-name="rows"] td:nth-child(2)')
    expect(faces).to_have_text(["东三", "<i>东二</i>", "东一"])
    page.get_by_role("button", name=re.compile("^Row")).click(click_count=2)
    expect(faces).to_have_text(["东一", "<i>东二</i>", "东三"])

    # What is downloaded is what was shown, even if the file has changed since.
    (tmp_path / "五月.csv").write_text("changed")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download xlsx").click()
    assert download.value.suggested_filename == "五月-outburst.xlsx"
    with download.value.path().open("rb") as file:
        header, *rows = openpyxl.load_workbook(file).active.values
    assert [row[header.index("verdict")] for row in rows] == ["below_limits", "danger", "danger"]
    with page.expect_popup() as report:
        page.get_by_role("button", name="Printable report").click()
    expect(report.value.locator("main[lang=en]")).to_contain_text(
        re.compile("2 in danger.*Chief engineer", re.DOTALL)
    )


def test_a_model_is_trained_kept_used_and_carried_elsewhere(visit, choose, sheet):
    records = sheet(simulate_faces(30, seed=3), "records.csv")
    page = visit("/train")
    choose(page, records)
    expect(page.locator("#result")).to_contain_text("outburst intensity from 6 inputs and 30 rows")
    page.get_by_label("Use as input: ground_stress").uncheck()
    expect(page.locator("#result")).to_contain_text("5 inputs")
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("textbox", name="Name").fill("East wing")
    expect(page.locator(".document")).to_contain_text("Trained on 30 rows")
    expect(page.locator("#report svg").first).to_be_visible()
    page.get_by_role("button", name="Keep the model").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the model").click()
    assert download.value.suggested_filename == "East wing.json"
    assert "ground_stress" not in [each.key for each in load_model(download.value.path()).card.inputs]

    page.get_by_role("link", name="Predict a sheet").click()
    choose(page, records)
    expect(page.locator(HEADLINE)).to_contain_text("Warnings on 30 rows")
    with page.expect_popup() as explanation:
        page.get_by_title("Explain this row").filter(has_text=re.compile("^7$")).click()
    expect(explanation.value.locator("main[lang=en] h1")).to_have_text("Row 7 of records.csv")

    page.get_by_role("link", name="Models").click()
    page.locator("[name=file]").set_input_files(download.value.path())
    page.get_by_role("textbox", name="Name", exact=True).fill("From the laptop")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("From the laptop")
