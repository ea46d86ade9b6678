import pytest

from tests.store.toy import Toy


@pytest.fixture
def toy(tmp_path):
    built = Toy(tmp_path / "it's [a]=*folder")
    built.open_shops(a="1 2", b="10")
    built.refresh()
    return built
