import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.browser.lab import PATIENCE, start_lab

# Without these, Chromium calls its maker's servers as it starts.
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
_NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    """Playwright holds an event loop while it is open, so it must close before any other module's tests run."""
    api = pytest.importorskip("playwright.sync_api", reason='Playwright is absent; it comes with ".[browser]"')
    api.expect.set_options(timeout=PATIENCE * 1000)
    with api.sync_playwright() as playwright:
        found = os.environ.get("TRAJEVAL_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
        executable = found or playwright.chromium.executable_path
        if not Path(executable).exists():
            pytest.skip("there is no Chromium on PATH; set TRAJEVAL_CHROMIUM to one")
        launched = playwright.chromium.launch(executable_path=executable, args=_FLAGS, timeout=PATIENCE * 1000)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1200, "height": 1600})
    page.set_default_timeout(PATIENCE * 1000)
    yield page
    page.close()


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    if find_spec("jupyterlab") is None:
        pytest.skip('JupyterLab is absent; it comes with ".[browser]"')
    with start_lab(tmp_path_factory.mktemp("lab")) as started:
        yield started
