import pytest

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.web.guard import Allowed
from onmt_sarcasm.web.page import create_app


def get(headers, path="/api/systems", host="127.0.0.1"):
    with create_app(host).test_client().get(path, headers=headers) as response:
        return response


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "127.0.0.1:8000"},
        {"Host": "[::1]:8000", "Origin": "http://[::1]:8000"},
        {"Host": "LOCALHOST:9000", "Origin": "http://localhost:9000", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_our_own_page_and_plain_clients_are_served(headers):
    assert get(headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Host": "localhost:8000", "Origin": "http://localhost:8001"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.test:8000", "Origin": "http://other.test:8000", "Sec-Fetch-Site": "same-origin"},
        {"Host": "localhost.other.test"},
        {"Host": "127.0.0.1.other.test"},
        {"Host": ""},
    ],
)
def test_other_sites_and_rebound_names_are_refused(headers):
    assert get(headers).status_code == 403


def test_the_name_given_as_host_is_ours():
    assert get({"Host": "lab.test:8000"}, host="Lab.test").status_code == 200


def test_another_site_may_link_to_the_page_but_not_frame_it_or_open_the_api():
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert get(link, "/").status_code == 200
    assert get(link).status_code == 403
    assert get(link | {"Sec-Fetch-Dest": "iframe"}, "/").status_code == 403
    assert "frame-ancestors 'none'" in get({}, "/").headers["Content-Security-Policy"]


def test_a_form_cannot_post_even_from_a_browser_that_names_no_origin(server):
    body = {"text": "a", "system": "staged"}
    assert server.call("/api/generate", body, {"Content-Type": "text/plain"})[0] == 415


def test_only_an_allowed_origin_and_name_get_in():
    client = create_app("127.0.0.1", allowed=Allowed.of(["HTTPS://App.test:443/"], ["Proxy.test"])).test_client()
    asking = {"Origin": "https://app.test", "Sec-Fetch-Site": "cross-site", "Host": "proxy.test:8000"}
    preflight = client.options("/api/generate", headers=asking | {"Access-Control-Request-Method": "POST"})
    assert (preflight.status_code, preflight.access_control_allow_origin) == (200, "https://app.test")
    for other in ({"Origin": "http://app.test"}, {"Origin": "https://app.test.other.test"}, {"Host": "other.test"}):
        assert client.get("/api/health", headers=asking | other).status_code == 403
    assert client.get("/api/health").access_control_allow_origin is None


@pytest.mark.parametrize("origin", ["*", "null", "app.test", "https://app.test/page", "https://*.app.test"])
def test_what_is_no_origin_is_refused(origin):
    with pytest.raises(SarcasmError, match="Name one site"):
        Allowed.of([origin], [])
