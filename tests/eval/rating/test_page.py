import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from threading import Semaphore, Thread

import pytest
from selenium.webdriver import ActionChains, Keys
from werkzeug import Response
from werkzeug.serving import make_server

from eval.rating.page import create_app
from eval.rating.study import Answer, Study
from tests.web.serving import MARKUP, find, overflows_a_phone, running, texts, wait

RATERS = [f"r{number}" for number in range(20)]


@pytest.fixture
def other_site():
    server = make_server("127.0.0.1", 0, Response("another site"), threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://other.test:{server.port}/"
    server.shutdown()


def serving(study, port=0):
    return running("-m", "eval.rating", "serve", study.path, "--port", port)


def answers_of(study, rater):
    asked = [(one.id, name) for item in study.items for one in item.rewrites for name in ("fluency", "adequacy")]
    return {slot: (RATERS.index(rater) + number) % 5 + 1 for number, slot in enumerate(asked)}


def post(server, rater, slot, value):
    return server.call("/api/answers", {"rater": rater} | Answer(*slot, value)._asdict())[0]


def start(browser, server, rater):
    browser.get(server.url)
    find(browser, "#rater").send_keys(rater, Keys.ENTER)
    wait(browser, lambda: texts(browser, "article"))


def wait_for_status(browser, start):
    wait(browser, lambda: find(browser, "#status").text.startswith(start))


def test_twenty_clients_at_once_lose_no_answer(new_study):
    study = new_study()
    with serving(study) as server, ThreadPoolExecutor(len(RATERS)) as pool:

        def rate(rater):
            return {post(server, rater, *answer) for answer in answers_of(study, rater).items()}

        assert list(pool.map(rate, RATERS)) == [{200}] * len(RATERS)
    assert [study.answers(rater) for rater in RATERS] == [answers_of(study, rater) for rater in RATERS]


def test_every_acknowledged_answer_survives_a_kill_in_mid_flow(new_study):
    study, progress = new_study(), Semaphore(0)
    with serving(study) as server, ThreadPoolExecutor(len(RATERS)) as pool:

        def rate_until_killed(rater):
            acknowledged = {}
            try:
                while True:
                    for slot, value in answers_of(study, rater).items():
                        assert post(server, rater, slot, value) == 200
                        acknowledged[slot] = value
                        progress.release()
            except (OSError, HTTPException, ValueError):
                return acknowledged

        results = pool.map(rate_until_killed, RATERS)
        under_way = all(progress.acquire(timeout=60) for _ in range(40))
        server.process.kill()
    assert under_way
    reopened = Study(study.path)
    for rater, acknowledged in zip(RATERS, results, strict=True):
        assert acknowledged.items() <= reopened.answers(rater).items()


@pytest.mark.parametrize(
    ("change", "headers", "status"),
    [
        ({"value": 2}, {}, 400),
        ({"value": "1"}, {}, 400),
        ({"rater": " "}, {}, 400),
        ({}, {"Origin": "http://other.test"}, 403),
        ({}, {"Host": "other.test", "Origin": "http://other.test"}, 403),
    ],
)
def test_a_bad_or_foreign_answer_is_refused(new_study, change, headers, status):
    study = new_study()
    body = {"rater": "r1", "rewrite": study.items[0].rewrites[0].id, "question": "sarcasm", "value": 1}
    client = create_app(study, "127.0.0.1").test_client()
    assert client.post("/api/answers", json=body | change, headers=headers).status_code == status
    assert study.raters() == []


def test_a_rater_finishes_by_keyboard_and_never_receives_a_system_s_name(new_study, chromium):
    outputs = {"secret_one": ["aa", "bb"], "secret_two": ["cc", "dd"]}
    study = new_study("--questions", "chheda", sources=["one", "two"], outputs=outputs, name="secret.db")
    with serving(study) as server:
        start(chromium, server, "r1")
        assert find(chromium, "#synthetic").is_displayed()
        received = [chromium.page_source]
        first = texts(chromium, "h3")
        ActionChains(chromium).send_keys((Keys.TAB + Keys.RIGHT) * 10, Keys.TAB, Keys.ENTER).perform()
        ActionChains(chromium).send_keys((Keys.TAB + Keys.SPACE) * 10).perform()
        wait_for_status(chromium, "Saved: 20 of 20")
        received.append(chromium.page_source)
        received += chromium.execute_script(
            """const urls = performance.getEntriesByType("resource").map((one) => one.name);
            return Promise.all([location.href, ...new Set(urls)].map(async (url) => {
              const response = await fetch(url);
              return [url, ...response.headers, await response.text()].join();
            }));"""
        )
    assert any("api/items" in text and '"rewrites"' in text for text in received)
    assert not [text for text in received if "secret" in text]
    expected = {one.id: 2 if one.text in first else 1 for item in study.items for one in item.rewrites}
    assert study.answers("r1") == {
        (rewrite, question.name): value for rewrite, value in expected.items() for question in study.questions
    }


def test_markup_stays_text_and_the_page_fits_a_phone(new_study, chromium, tmp_path):
    (tmp_path / "context.txt").write_text(MARKUP)
    study = new_study("--context", tmp_path / "context.txt", sources=[MARKUP], outputs={"a": [MARKUP]})
    with serving(study) as server:
        start(chromium, server, "<b>r1</b>")
    assert texts(chromium, "#context, #source, h3") == [MARKUP] * 3
    assert "from <b>r1</b>" in find(chromium, "#status").text
    assert texts(chromium, "main :is(img, script, b)") == []
    assert chromium.title == "Rate the rewrites"
    assert not overflows_a_phone(chromium)


def test_a_rater_carries_on_after_a_kill_and_loses_nothing(new_study, chromium):
    study = new_study()
    with serving(study) as server:
        start(chromium, server, "r1")
        find(chromium, "[name$=sarcasm][value='1']").click()
        wait_for_status(chromium, "Saved: 1 of 18")
    for value in (2, 4):
        find(chromium, f"[name$=fluency][value='{value}']").click()
    wait_for_status(chromium, "Not saved yet")
    with serving(study, server.port) as restarted:
        wait_for_status(chromium, "Saved: 2 of 18")
        start(chromium, restarted, "R1")
    checked = chromium.find_elements("css selector", ":checked")
    assert [box.get_attribute("value") for box in checked] == ["1", "4"]
    assert sorted(study.answers("r1").values()) == [1, 4]


def test_a_page_of_another_site_can_neither_read_nor_answer(new_study, chromium, other_site):
    study = new_study()
    answer = {"rater": "r1", "rewrite": study.items[0].rewrites[0].id, "question": "sarcasm", "value": 1}
    script = """const [url, body] = arguments;
        const json = { "Content-Type": "application/json" };
        return Promise.allSettled([
          fetch(`${url}api/items?rater=r1`),
          fetch(`${url}api/answers`, { method: "POST", body, headers: json }),
          fetch(`${url}api/answers`, { method: "POST", body, mode: "no-cors" }),
        ]).then((tries) => tries.map((one) => one.value?.status ?? "blocked"));"""
    with serving(study) as server:

        def tries_from(page, target):
            chromium.get(page)
            return chromium.execute_script(script, target, json.dumps(answer))

        assert tries_from(other_site, server.url) == ["blocked"] * 3
        assert tries_from(f"http://other.test:{server.port}/", "/") == [403] * 3
        assert study.raters() == []
        assert tries_from(server.url, server.url) == [200, 200, 415]


def checked(browser):
    return [box.get_attribute("value") for box in browser.find_elements("css selector", ":checked")]


def test_the_page_names_a_new_rater_and_skipped_questions_and_keeps_the_rater_on_reload(new_study, chromium):
    with serving(new_study()) as server:
        start(chromium, server, "r1")
        assert "“r1” is a new name" in find(chromium, "#notice").text
        find(chromium, "[name$=sarcasm][value='1']").click()
        find(chromium, "#next").click()
        assert find(chromium, "#notice").text.startswith("Original 1 still has unanswered questions: 5.")
        wait_for_status(chromium, "Saved: 1 of 18")
        chromium.refresh()
        wait(chromium, lambda: checked(chromium) == ["1"])
        assert (find(chromium, "#notice").text, "from r1" in find(chromium, "#status").text) == ("", True)
        find(chromium, "#change").click()
        wait(chromium, lambda: chromium.execute_script("return document.querySelector('#start')?.hidden === false"))


def test_an_open_page_shows_what_is_stored_and_never_saves_into_another_study(new_study, chromium):
    study, twin = new_study(), new_study(name="twin.db")
    with serving(study) as server:
        start(chromium, server, "r1")
        (box := find(chromium, "[name$=fluency][value='2']")).click()
        wait_for_status(chromium, "Saved: 1 of 18")
        assert post(server, "r1", box.get_attribute("name").split(), 5) == 200
        wait(chromium, lambda: checked(chromium) == ["5"])
    with serving(twin, server.port):
        box.click()
        wait(chromium, lambda: "Not saved yet: 1. Another study" in find(chromium, "#status").text)
    with serving(study, server.port):
        wait(chromium, lambda: list(study.answers("r1").values()) == [2])
    assert twin.raters() == []


@pytest.mark.parametrize(("width", "height"), [(390, 700), (844, 390), (1280, 620)])
def test_a_rewrite_and_its_rivals_stay_in_sight_while_it_is_ranked(new_study, chromium, width, height):
    in_sight = """const field = document.querySelector("article fieldset:last-child");
        field.querySelector("input").scrollIntoView({ block: "end" });
        const nodes = [field.parentNode.querySelector("h3"), ...field.querySelectorAll(".rival, label:first-child")];
        return nodes.map((node) => {
          const { left, top, height } = node.getBoundingClientRect();
          return node.contains(document.elementFromPoint(left + 5, top + height / 2));
        });"""
    screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    with serving(new_study("--questions", "chheda")) as server:
        start(chromium, server, "r1")
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        try:
            wait(chromium, lambda: chromium.execute_script(in_sight) == [True] * 3)
        finally:
            chromium.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
