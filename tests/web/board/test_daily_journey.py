import pytest

expect = pytest.importorskip("playwright.sync_api").expect
HEADLINE = "#result:not(.stale) .conclusion > p"
PASTE = """([input, text]) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""
QUIET = "".join("\t".join(["3.0", "" if depth % 2 else "0.2"] * 3) + "\r\n" for depth in range(2, 11))


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("empty")) as running:
        yield running


def cell(page, name):
    return page.locator(f'[name="{name}"]')


def paste(page, name, text):
    page.evaluate(PASTE, [cell(page, name).element_handle(), text])


def save(page, headline):
    expect(page.locator(HEADLINE)).to_contain_text(headline)
    page.get_by_role("button", name="保存").click()
    expect(page.locator(".paper")).to_be_visible()


def test_from_a_new_face_through_danger_to_a_printed_form(visit, server):
    server.http.post("/api/faces", json={"face": {"names": ["21051运输巷"]}})
    page = visit("/", "zh-CN")
    page.get_by_role("link", name="录入首次测试").click()
    cell(page, "chainage").fill("100")
    paste(page, "hole.0.hole_length", "10\t-25\t0\n10\t0\t0\n10\t25\t0\n")
    paste(page, "reading.1.2.cuttings", QUIET)
    expect(page.locator("#paste-problem")).to_contain_text("未粘贴")
    paste(page, "reading.0.2.cuttings", QUIET)
    expect(page.locator(HEADLINE)).to_contain_text("资料不全")
    cell(page, "reading.2.6.k1").focus()
    for key in ("Enter", "ArrowDown", "0", ".", "6", "2"):
        page.keyboard.press(key)
    expect(page.locator("input.reached")).to_have_attribute("name", "reading.2.8.k1")
    save(page, "须执行措施")

    page.get_by_role("link", name="登记措施").click()
    expect(cell(page, "chainage")).to_have_value("100")
    paste(page, "hole.0.hole_length", "".join(f"13\t{angle}\t0\n" for angle in (-30, -15, 0, 15, 30)))
    save(page, "待效果检验")

    page.get_by_role("link", name="录入效果检验").click()
    expect(cell(page, "hole.2.hole_angle")).to_have_value("25")
    assert page.locator("#readings input").evaluate_all("all => all.every(each => !each.value)")
    paste(page, "reading.0.2.cuttings", QUIET)
    expect(page.locator(HEADLINE)).to_contain_text("允许进尺 6.2 m")
    # A save that fails loses nothing.
    page.route("**/enter/save*", lambda route: route.abort())
    page.get_by_role("button", name="保存").click()
    expect(page.locator("#notice .problem")).to_be_visible()
    expect(cell(page, "reading.2.10.k1")).to_have_value("0.2")
    page.unroute("**/enter/save*")
    # With no answer from the program, the pass must go at the first keystroke.
    page.route("**/enter/decision*", lambda route: None)
    cell(page, "reading.0.2.cuttings").fill("9")
    assert not page.locator("#result .conclusion > p").is_visible()
    assert page.locator("[data-post]").is_disabled()
    page.unroute("**/enter/decision*")
    cell(page, "reading.0.2.cuttings").fill("3.1")
    save(page, "允许进尺 6.2 m")

    page.emulate_media(media="print")
    printed = page.locator("body").inner_text()
    assert all(words in printed for words in ("效果检验报告单", "允许进尺 6.2 m", "总工程师"))
    assert "更正本次测试" not in printed
    assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == 1
    page.emulate_media(media="screen")

    board = visit("/", "zh-CN")
    page.get_by_role("link", name="登记进尺").click()
    page.locator("#metres").fill("2.4")
    page.get_by_role("button", name="登记进尺").dblclick()
    expect(page.locator(".left strong")).to_have_text("3.8 m")
    expect(page.locator("#chart svg")).to_be_visible()
    # A board that was left open follows, and hides its decisions when the program stops answering.
    expect(board.locator(".left strong")).to_have_text("3.8 m")
    board.route("**/board/revision*", lambda route: route.abort())
    board.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(board.locator(".left strong")).to_be_hidden()
