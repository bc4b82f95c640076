import pytest

from tests.dialogue.material import save_small_bert


@pytest.fixture(scope="session")
def small_bert(tmp_path_factory):
    return save_small_bert(tmp_path_factory.mktemp("bert"))
