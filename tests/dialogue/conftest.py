import pytest

from tests.dialogue.material import save_small_bert


@pytest.fixture(scope="session")
def small_bert(tmp_path_factory):
    return save_small_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture
def one_thread():
    """Test workers share the cores, and PyTorch's threads would wait for each other."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)
