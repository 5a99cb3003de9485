import shutil

import pytest

from containers import Store


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    directory = tmp_path_factory.mktemp("containers")
    yield Store(directory)
    shutil.rmtree(directory)  # Gigabytes, which pytest would keep.
