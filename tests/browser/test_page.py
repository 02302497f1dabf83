"""The file that `to_html` writes, opened from the disk."""

import pytest

from tests.display.runs import marked_up_cases, shop_runs
from trajeval import evaluate


@pytest.fixture
def address(tmp_path):
    runs = shop_runs(wrong_amount={1, 2, 3}, no_refund={4}) + marked_up_cases()
    evaluate(runs, progress=False).to_html(tmp_path / "report.html")
    return (tmp_path / "report.html").as_uri()


def test_it_filters_and_opens_runs_and_loads_nothing(page, expect, address):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto(address)
    runs = page.locator(".run:visible")
    expect(runs).to_have_count(18)

    page.locator(".cause").first.click()
    expect(runs).to_have_count(3)
    expect(runs.first.locator("del")).to_be_visible()
    page.get_by_label("Task class").select_option(label="kettles (8)")
    expect(runs).to_have_count(2)
    page.get_by_label("Search").fill("a-1003")
    expect(page.locator("body")).to_contain_text("Showing 1 of 18 runs")

    assert (requests, complaints) == ([address], [])
    assert page.evaluate("window.ran") is None
    assert page.locator("blink").count() == 0


def test_it_reads_without_scripts(browser, expect, address):
    page = browser.new_page(java_script_enabled=False)
    page.goto(address)
    page.locator(".run > summary").first.click()
    expect(page.locator("del").first).to_be_visible()


@pytest.mark.parametrize(("scheme", "background"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(13, 17, 23)")])
def test_it_follows_the_theme_and_fits_a_phone(page, expect, address, scheme, background):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(address)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    expect(page.locator("body")).to_have_css("background-color", background)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
