"""What a form keeps, in a real browser."""

import re

from playwright.sync_api import expect

HEADLINE = "#result .conclusion > p >> nth=0"


def test_answers_outlast_a_new_choice_of_the_file_and_a_change_of_language(visit, choose):
    page, text = visit("/sheet"), "甲,钻屑量,库位,备注\n0.2,3,7,换了矿灯\n0.2,5.5,8,\n"
    choose(page, text)
    expect(page.locator(".to-read")).to_contain_text("换了矿灯")
    page.get_by_label("Understood as: 甲").select_option("甲=k1")
    page.get_by_label("Understood as: 库位").select_option(label="Set it aside")
    expect(page.locator("#result")).to_contain_text('Set aside on your word: column "库位"')
    page.get_by_label("I have read these").click()
    expect(page.locator(HEADLINE)).to_contain_text("0 in danger, 0 undetermined, 2 below")
    page.get_by_label("Unit: 钻屑量").select_option(label="L/m")
    expect(page.locator(HEADLINE)).to_contain_text("1 in danger")
    choose(page, text + "0.7,3,9,\n")
    expect(page.locator(HEADLINE)).to_contain_text("2 in danger, 0 undetermined, 1 below")

    page.get_by_label("Precursors were seen").check()
    expect(page.locator(HEADLINE)).to_contain_text("3 in danger")
    page.get_by_role("link", name="中文").click()
    expect(page.locator('[data-name="rows"] tbody .badge.red')).to_have_count(3)
    expect(page.locator("[data-chosen]")).to_have_text("a.csv")
    expect(page.get_by_label("单位: 钻屑量")).to_have_value("钻屑量=L/m")
    page.locator("[name=precursors]").uncheck()
    expect(page.locator('[data-name="rows"] tbody .badge.green')).to_have_count(1)
    page.locator(".to-read summary").click()
    page.locator(".to-read [name=read]").click()
    expect(page.locator('[data-name="rows"] tbody .badge.amber')).to_have_count(1)


def test_a_faces_note_is_marked_as_read_and_an_edit_undoes_that(visit):
    page = visit("/face?reading.k1=0.2&reading.cuttings=3&note=lamp+changed")
    page.get_by_label("I have read it").check()
    expect(page.locator(HEADLINE)).to_have_class("green")
    page.get_by_role("link", name="中文").click()
    expect(page.locator(HEADLINE)).to_have_class("green")
    page.locator("[name=note]").fill("lamp changed, odd smell")
    expect(page.locator(HEADLINE)).to_have_class("amber")


def test_levels_and_day_first_dates_sort_in_their_own_order(visit, choose, server):
    from outburst import train

    levels = ["none", "small", "large"]
    past = {"K1": [at / 100 for at in range(45)], "level": [levels[at // 15] for at in range(45)]}
    model = train(past, method="xgboost", order="、".join(levels)).model
    server.http.post("/api/models", files={"file": model.content})
    page = visit(f"/sheet?model={model.id}")
    choose(page, "date,K1\n02/03/2025,0.02\n25/01/2025,0.22\n13/12/2024,0.43\n")
    dates = page.locator('[data-name="rows"] td:nth-child(2)')
    page.get_by_role("button", name=re.compile("^date")).click()
    expect(dates).to_have_text(["02/03/2025", "25/01/2025", "13/12/2024"])
    page.get_by_role("button", name=re.compile("^Forecast")).click()
    expect(dates).to_have_text(["13/12/2024", "25/01/2025", "02/03/2025"])
    server.http.post(f"/models/{model.id}/retire")


def test_a_backup_is_downloaded_and_restored(visit, server):
    page = visit("/workspace")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a backup").click()
    server.http.post("/sheet/result", files={"file": "甲,S\n0.6,3\n".encode()}, data={"map": "甲=k1"})
    page.reload()
    expect(page.locator(".listing")).to_contain_text("desorption index K1")
    page.get_by_label("Choose a backup").set_input_files(download.value.path())
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("main")).to_contain_text(re.compile("Restored.*None yet", re.DOTALL))
    assert page.reload().request.method == "GET"
    expect(page.locator("main")).to_contain_text("Restored")
