import pytest

from acceptance.stage import on_aws


@pytest.fixture(scope="session")
def stage(tmp_path_factory):
    with on_aws(tmp_path_factory.mktemp("stage")) as opened:
        yield opened
