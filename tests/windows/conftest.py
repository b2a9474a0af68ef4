"""These need Wine and the Windows bundle: `tests/run windows` runs them."""
import pytest

from support.daemon import UNDER_WINE
from support.wine import Player

collect_ignore_glob = [] if UNDER_WINE else ["test_*"]


@pytest.fixture
def player(tmp_path):
    made = Player(tmp_path)
    yield made
    made.close()
