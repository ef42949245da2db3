"""Reload, Back, the menu, a change of language and a second tab, in a real browser."""

import re

from playwright.sync_api import expect

from outburst.simulation import simulate_faces

HEADLINE = "#result .conclusion > p >> nth=0"


def test_a_sheet_comes_back_at_its_own_address_and_never_from_the_menu(visit, choose):
    page = visit("/sheet")
    choose(page, "K1,S\n0.45,3\n")
    expect(page.locator(HEADLINE)).to_contain_text("1 below")
    page.get_by_label("Sample").select_option("true")
    expect(page.locator(HEADLINE)).to_contain_text("1 undetermined")
    page.get_by_role("button", name="Save to history").click()
    expect(page.locator("#notice")).to_contain_text("Saved")
    with page.expect_response("**/drafts*"):
        page.get_by_label("Note (optional)").fill("second thoughts")
    expect(page.locator("#notice")).to_be_empty()
    page.reload()
    expect(page.get_by_label("Note (optional)")).to_have_value("second thoughts")
    expect(page.locator(HEADLINE)).to_contain_text("1 undetermined")
    page.get_by_role("link", name="History").click()
    page.go_back()
    expect(page.locator(HEADLINE)).to_contain_text("1 undetermined")
    expect(page.get_by_label("Sample")).to_have_value("true")

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Sample").select_option("false")
    expect(other.locator(HEADLINE)).to_contain_text("1 below")
    page.get_by_role("button", name="Save to history").click()
    expect(page.locator("#notice")).to_contain_text("out of date")

    page.get_by_role("link", name="中文").click()
    expect(page.locator(HEADLINE)).to_have_class("green")
    choose(page, "K1,S\n0.62,3\n")
    expect(page.locator(HEADLINE)).to_have_class("red")
    expect(page.locator("[name=wet]")).to_have_value("false")
    page.route("**/drafts*", lambda route: route.abort(), times=1)
    page.set_input_files("[name=file]", {"name": "b.csv", "mimeType": "text/csv", "buffer": b"K1\n0.1\n"})
    expect(page.locator("#result")).to_have_text(re.compile("^▲"))
    page.locator('nav [href="/sheet"]').click()
    expect(page.locator("#result .empty")).to_be_visible()
    assert "a.csv" not in page.content() and page.locator("[data-post]:visible").count() == 0


def test_what_was_chosen_for_one_export_is_not_applied_to_the_next(visit, choose):
    page = visit("/sensors")
    page.get_by_label("Seconds between readings").fill("30s")
    choose(page, "CH4\n3000\n6000\n")
    page.get_by_label("CH4: Unit").select_option("CH4=ppm")
    expect(page.locator("#result")).to_contain_text("Place unknown: CH4")
    page.get_by_label("CH4: Where the sensor hangs").select_option("CH4=face")
    expect(page.locator(HEADLINE)).to_have_class("plain")
    choose(page, "time,CH4\n2025-03-13 08:00,0.3\n2025-03-13 08:01,1.2\n")
    expect(page.locator(HEADLINE)).to_contain_text("Alarms: 1.")
    expect(page.locator("#result")).to_contain_text("Place unknown: CH4")
    expect(page.get_by_label("Seconds between readings")).to_have_value("")


def test_a_cancelled_job_leads_back_to_its_own_file_and_choices(visit, choose, sheet):
    page, held = visit("/train"), []
    choose(page, sheet(simulate_faces(200, seed=3), "first.csv"))
    expect(page.locator("#result")).to_contain_text("6 inputs")
    # A change that is made while an answer is on its way is not undone by it.
    page.route("**/train/columns*", lambda route: held.append(route), times=1)
    page.get_by_label("Use as input: ground_stress").uncheck()
    while not held:
        page.wait_for_timeout(20)
    page.get_by_label("Direction: depth").select_option(label="free")
    held[0].continue_()
    expect(page.locator("#result")).to_contain_text("5 inputs")
    page.get_by_role("checkbox", name="SVM").uncheck()
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    job = page.url

    page.locator('nav [href="/train"]').click()
    page.get_by_text("More options").click()
    page.get_by_label("Order of levels").fill("丙 乙 甲")
    choose(page, "K1,突出等级\n" + "".join(f"{at / 100},{'丙乙甲'[at // 10]}\n" for at in range(30)))
    expect(page.locator("#result")).to_contain_text("Level for no outburst")
    choose(page, sheet(simulate_faces(30, seed=4), "second.csv"))
    expect(page.locator("#result")).to_contain_text("6 inputs and 30 rows")

    page.goto(job)
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("link", name="Back to the file").click()
    expect(page.locator("#result")).to_contain_text("5 inputs and 200 rows")
    expect(page.get_by_label("Direction: depth")).to_have_value("depth=0")
    expect(page.get_by_role("checkbox", name="SVM")).not_to_be_checked()
