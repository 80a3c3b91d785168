import pytest

import fumbles


@pytest.fixture
def band():
    """Four who fight in different ways, and three rats."""
    tracker = fumbles.track()
    tracker.add("Bran", "shield")
    tracker.add("Bran/sword", "armed", "magic", "1d8+3")
    tracker.add("Bran/bow", "missile", "1d6")
    tracker.add("Tess", "missile", "1d6")
    tracker.add("Gil", "armed", "1d8+3")
    tracker.add("Li", "unarmed", "1d6")
    tracker.add("rat1-3", "unarmed", side="foes")
    return tracker
