import pytest

from acceptance.stage import on_aws
from support.certificates import Authority
from support.server import SECRETS, Server
from support.tfc_standin import TfcStandin


@pytest.fixture(scope="session")
def stage(tmp_path_factory):
    with on_aws(tmp_path_factory.mktemp("stage")) as opened:
        yield opened


@pytest.fixture
def tfc(tmp_path):
    with TfcStandin(Authority(tmp_path / "authority")) as platform:
        yield platform


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "server") as running:
        yield running


@pytest.fixture
def live_server(tmp_path, stage, tfc):
    """Reads the same stand-ins for AWS that Terraform changes."""
    env = SECRETS | stage.aws.environment
    with Server(tmp_path / "live-server", "--live", *tfc.flags, env=env) as running:
        yield running
