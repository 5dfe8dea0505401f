import os

import pytest

from builders import ROOT
from signbox import cli
from signbox.packs.pack import open_pack


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("SIGNBOX_REQUIRE_DATA") else pytest.skip
        stop("needs the recordings in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def thai():
    return open_pack("thai")


@pytest.fixture(scope="session")
def asl():
    return open_pack("asl")


@pytest.fixture
def signbox(capfd):
    def run(*arguments, main=cli.main):
        status = main([str(argument) for argument in arguments])
        return (status, *capfd.readouterr())

    return run
