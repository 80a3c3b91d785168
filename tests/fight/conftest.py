import shutil

import pytest

import fumbles


@pytest.fixture
def store(home):
    home.mkdir()
    return home / "fights.sqlite"


@pytest.fixture(scope="session")
def stored_band(tmp_path_factory):
    path = tmp_path_factory.mktemp("band") / "fights.sqlite"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FUMBLE_HOME", str(path.parent))
        tracker = fumbles.track(path)
        tracker.add("Bran", "shield")
        tracker.add("Bran/sword", "armed", "magic", "1d8+3")
        tracker.add("Bran/bow", "missile", "1d6")
        tracker.add("Tess", "missile", "1d6")
        tracker.add("Gil", "armed", "1d8+3")
        tracker.add("Li", "unarmed", "1d6")
        tracker.add("rat1-3", "unarmed", side="foes")
    return path


@pytest.fixture
def band(home, stored_band):
    """Four who fight in different ways, and three rats."""
    home.mkdir()
    shutil.copy(stored_band, home)
    return fumbles.track()
