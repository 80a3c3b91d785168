import pytest

from tests.page.screen import CHROMIUM, PHONE, Screen, chromium


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, so it must not outlast these tests."""
    pytest.importorskip("playwright", reason="the extra called browser is not installed")
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def usual_screen(browser):
    """Most tests share one tab, since a new one takes a second."""
    return Screen(browser)


@pytest.fixture
def opened(browser, usual_screen, cli):
    """Exports a table and opens its page, which must then raise no error and ask for nothing."""
    screens = [usual_screen]
    usual_screen.faults.clear()

    def open_page(words, size=PHONE, **options):
        run = cli(f"export {words} -o page.html --force")
        assert run.status == 0, run.err
        screen = usual_screen
        if options:
            screen = Screen(browser, **options)
            screens.append(screen)
        screen.open("page.html", size)
        return screen

    yield open_page
    for screen in screens[1:]:
        screen.page.context.close()
    assert [fault for screen in screens for fault in screen.faults] == []
