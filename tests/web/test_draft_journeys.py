"""Reload, Back, the menu, a change of language and a second tab, in a real browser."""

from playwright.sync_api import expect

HEADLINE = "#result .conclusion > p >> nth=0"


def choose(page, text, name="a.csv"):
    with page.expect_navigation():
        page.set_input_files("[name=file]", {"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def test_a_sheet_comes_back_at_its_own_address_and_never_from_the_menu(visit):
    page = visit("/sheet")
    choose(page, "K1,S\n0.45,3\n")
    expect(page.locator(HEADLINE)).to_contain_text("1 below")
    page.get_by_label("Sample").select_option("true")
    expect(page.locator(HEADLINE)).to_contain_text("1 undetermined")
    page.reload()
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
    page.locator('nav [href="/sheet"]').click()
    expect(page.locator("#result .empty")).to_be_visible()
    assert "a.csv" not in page.content() and page.locator("[data-post]:visible").count() == 0


def test_what_was_chosen_for_one_export_is_not_applied_to_the_next(visit):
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
