import pytest
from selenium.webdriver import ActionChains, Keys

from onmt_sarcasm import load
from tests.dialogue.scripted import asked, serving
from tests.web.serving import MARKUP, find, overflows_a_phone, running, texts, wait

LATE = "My train was cancelled again"


def visit(browser, url):
    browser.get("about:blank")
    browser.get(url)
    wait(browser, lambda: find(browser, "#submit").is_enabled())
    return browser


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def answer(browser):
    wait(browser, lambda: texts(browser, "#answer[aria-busy=false]"))
    return find(browser, "#output").text


@pytest.fixture
def page(chromium, server):
    visit(chromium, f"{server.url}#compare")
    for box in chromium.find_elements("css selector", "#systems :checked"):
        box.click()
    return chromium


def rewrite(page, text, *systems):
    for system in systems:
        find(page, f"[value={system}]").click()
    find(page, "#text").send_keys(text, Keys.CONTROL, Keys.ENTER)
    wait(page, lambda: len(texts(page, "article[aria-busy=false]")) == len(systems))


def test_systems_appear_side_by_side_with_their_stages_and_attention(page):
    rewrite(page, "hate rain", "staged", "both", "broken")
    cards = page.find_elements("tag name", "article")
    assert len({card.location["y"] for card in cards}) == 1
    assert set(texts(page, "article > p")) == {
        "I love hate rain",
        "Declined: too grave: hate rain",
        "The server failed. Its terminal shows the cause.",
    }
    assert texts(page, "dt") == [
        "Neutralizer's attention",
        "Neutral words",
        "Negative situation",
        "Other drafts",
    ]
    assert texts(page, "dd")[1:3] == ["hate rain", "(none)"]
    assert texts(page, ".word small") == ["0.80", "0.20"]
    words = page.find_elements("class name", "word")
    assert [word.value_of_css_property("background-color").split()[-1] for word in words] == ["1)", "0.25)"]


def test_typed_markup_stays_text_and_long_words_fit_a_phone(page):
    typed = f"{MARKUP} {'w' * 60}"
    rewrite(page, typed, "staged", "both")
    assert set(texts(page, "article > p")) == {f"I love {typed}", f"Declined: too grave: {typed}"}
    assert texts(page, "dd")[1] == texts(page, "li")[0] == typed
    assert texts(page, "main :is(img, script, b)") == []
    assert page.title == "onmt-sarcasm"
    assert not overflows_a_phone(page)


def test_only_what_can_run_in_a_direction_is_offered(page):
    def offered():
        return [box.get_attribute("value") for box in page.find_elements("css selector", "#systems input")]

    assert "flip" in offered()
    find(page, "[value=interpret]").click()
    assert ("flip" in offered(), "both" in offered()) == (False, True)


def test_the_keyboard_alone_writes_copies_draws_again_and_interprets(chromium, server):
    visit(chromium, server.url).execute_cdp_cmd(
        "Browser.grantPermissions", {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    )
    [expected] = load().generate([LATE], n=5)
    press(chromium, LATE, Keys.TAB, Keys.ENTER)
    assert answer(chromium) == expected.output
    press(chromium, Keys.TAB, Keys.ENTER)
    wait(chromium, lambda: texts(chromium, "#copied") == ["Copied."])
    assert chromium.execute_script("return navigator.clipboard.readText()") == expected.output
    press(chromium, Keys.TAB, Keys.ENTER)
    assert answer(chromium) == expected.alternatives[0]
    press(chromium, Keys.TAB, Keys.RIGHT, Keys.ENTER)
    assert (answer(chromium), "it seems sincere" in find(chromium, "#note").text) == ("", True)


def test_lines_keep_their_places_and_the_answer_is_in_sight_on_a_phone(chromium, server):
    lines = [f"{LATE} {'w' * 60}", "", f"My father died on Sunday {MARKUP}"]
    find(visit(chromium, server.url), "#text").send_keys("\n".join(lines), Keys.CONTROL, Keys.ENTER)
    first, *rest = answer(chromium).split("\n")
    assert (first != lines[0], rest, texts(chromium, "main :is(img, script, b)")) == (True, lines[1:], [])
    assert "is left as it was: it seems to be about a death" in find(chromium, "#note").text
    assert not overflows_a_phone(chromium)
    phone = {"width": 390, "height": 664, "deviceScaleFactor": 1, "mobile": True}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        assert find(chromium, "#output").location["y"] < phone["height"] * 0.6
    finally:
        chromium.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_tone_is_offered_by_a_writer_that_has_one_and_reaches_it(chromium, server):
    assert not find(visit(chromium, server.url), "[value=biting]").is_enabled()
    assert "Choose the writer rewriter_large" in find(chromium, "#tone-hint").text
    with (
        serving() as chat,
        running("-m", "onmt_sarcasm", "serve", "--port", 0, "--base-url", chat.url, "--model", "toy") as own,
    ):
        visit(chromium, own.url)
        for value in ("reply", "biting"):
            find(chromium, f"[value={value}]").click()
        find(chromium, "#text").send_keys(LATE, Keys.CONTROL, Keys.ENTER)
        assert (answer(chromium), "biting" in asked(chat.requests[0])) == (f"Oh good, {LATE}", True)


def test_picking_no_system_is_pointed_out(page):
    rewrite(page, "rain")
    assert find(page, "#problem").text == "Pick at least one system."


def test_a_rebound_name_gets_no_page(chromium, server):
    chromium.get(f"http://other.test:{server.port}/")
    assert "does not go by that name" in chromium.page_source
