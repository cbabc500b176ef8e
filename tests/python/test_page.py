"""The web page, in a real browser."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from browser import CHROMIUM, Browser
from pyspark import errors
from pyspark.sql.connect.session import SparkSession
from servers import ENDLESS, Server, wait_until

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
MARKUP = '</pre><img src=x onerror="window.broken=1"><script>window.broken=1</script>&amp;'


@pytest.fixture(scope="module")
def running_browser():
    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(running_browser):
    running_browser.requested.clear()
    yield running_browser
    assert running_browser.problems == []


def test_the_plan_is_drawn_with_its_figures(server, spark, browser):
    spark.conf.set("skiff.forceSpill", "true")
    spark.sql("SELECT id % 7 AS k, id FROM range(50000) ORDER BY k, id").tail(1)
    browser.open(server.page_url)
    browser.wait_for("#query-state", "succeeded")
    assert browser.texts(".node b") == ["Tail", "Sort", "Project", "Scan"]
    assert browser.texts(".node .rows") == ["1 row", "50.0 k rows", "50.0 k rows", "50.0 k rows"]
    assert all(text.endswith("s") for text in browser.texts(".node .time"))
    assert "spill" in browser.texts(".node .memory")[1]
    assert any(spark.client._session_id[:8] in row for row in browser.texts("#sessions tr"))
    assert spark.client._session_id not in server.get("/api/status")
    assert all(url.startswith(server.page_url) for url in browser.requested)


def test_operators_do_not_overlap(server, spark, browser):
    joined = "SELECT id FROM range({0}) JOIN (SELECT max(id) id FROM range({0}) GROUP BY id % 3) USING (id)"
    spark.sql(" UNION ALL ".join([joined.format(10), "SELECT 1", joined.format(20)])).collect()
    browser.open(server.page_url)
    browser.wait_for(".node", "Union")
    boxes = browser.evaluate(
        "[...document.querySelectorAll('.node')].map(n => n.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 10
    for index, box in enumerate(boxes):
        assert all(
            box["y"] != other["y"] or abs(box["x"] - other["x"]) > box["width"] for other in boxes[:index]
        )


def test_markup_stays_text(server, browser):
    spark = SparkSession(server.url, userId=MARKUP[:50])
    sql = f"SELECT raise_error(concat('{MARKUP}', id)) AS `{MARKUP}` FROM range(1)"
    with pytest.raises(errors.PySparkException):
        spark.sql(sql).collect()
    browser.open(server.page_url)
    browser.wait_for("#query-error", MARKUP)
    assert browser.texts("#query-text") == [sql]
    assert sql in browser.texts("#finished td")
    assert MARKUP[:50] in browser.texts("#sessions td")
    browser.click(".node")
    browser.wait_for("#operator", MARKUP)
    assert browser.evaluate("[window.broken, document.querySelectorAll('main img, main script').length]") == [
        None,
        0,
    ]
    spark.stop()


def test_the_button_cancels(server, spark, browser):
    with ThreadPoolExecutor() as pool:
        query = pool.submit(spark.sql(ENDLESS).collect)
        try:
            browser.open(server.page_url)
            browser.click("#running .cancel")
            assert query.exception(timeout=30).getCondition() == "OPERATION_CANCELED"
        finally:
            spark.interruptAll()
    browser.wait_for("#query-state", "cancelled")
    assert browser.texts("#running tr") == []


def test_another_site_can_neither_read_nor_cancel(server, spark, browser):
    def running():
        return [
            each for each in json.loads(server.get("/api/status"))["queries"] if each["state"] == "running"
        ]

    with ThreadPoolExecutor() as pool:
        pool.submit(spark.sql(ENDLESS).collect)
        try:
            wait_until(running)
            cancel = f"api/queries/{running()[0]['number']}/cancel"
            browser.call("Page.setBypassCSP", enabled=True)  # The other site would set no policy.
            browser.open(server.page_url.replace("127.0.0.1", "other.test"))
            assert browser.evaluate("fetch('/api/status').then(answer => answer.status)") == 403
            assert (
                browser.evaluate(f"fetch('/{cancel}', {{method: 'POST'}}).then(answer => answer.status)")
                == 403
            )
            browser.evaluate(
                f"fetch('{server.page_url}/{cancel}', {{method: 'POST', mode: 'no-cors'}}).catch(String)"
            )
            assert f"{server.page_url}/{cancel}" in browser.requested
            assert not spark.range(0).count()
            assert running()
        finally:
            browser.call("Page.setBypassCSP", enabled=False)
            spark.interruptAll()


def test_the_page_asks_for_the_token(browser):
    with Server(environment={"SPARK_CONNECT_AUTHENTICATE_TOKEN": "let-me-in"}) as server:
        browser.open(server.page_url)
        for token, selector, text in [
            ("wrong", "#notice", "not this server's"),
            ("let-me-in", ".empty", "Nothing"),
        ]:
            browser.wait_for("#sign-in")
            assert browser.texts("main") == []
            browser.evaluate(f"document.getElementById('token').value = '{token}'")
            browser.click("#sign-in button")
            browser.wait_for(selector, text)
        browser.evaluate("sessionStorage.clear()")
        browser.open(f"{server.page_url}/#token=let-me-in")
        browser.wait_for(".empty", "Nothing")
        assert browser.evaluate("location.hash") == ""
