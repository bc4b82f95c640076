import pytest

from tests.energy.loads.samples import Folder


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
