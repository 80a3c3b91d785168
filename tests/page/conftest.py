import pytest

from tests.page.screen import CHROMIUM, PHONE, Screen, chromium


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, so it must not outlast these tests."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with chromium() as launched:
        yield launched


@pytest.fixture
def opened(browser, cli):
    """Exports a table and opens its page, which must then raise no error and ask for nothing."""
    screens = []

    def open_page(words, size=PHONE, **options):
        name = f"page{len(screens)}.html"
        run = cli(f"export {words} -o {name}")
        assert run.status == 0, run.err
        screens.append(Screen(browser, name, size, **options))
        return screens[-1]

    yield open_page
    for screen in screens:
        screen.close()
        assert screen.faults == []
