import shutil

import pytest
from hypothesis import HealthCheck, settings

from support import ROOT, Digest

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def never_the_real_arxiv(monkeypatch):
    monkeypatch.setattr("reviewdigest.commands.fetch.arxiv._ADDRESS", "no-network:")
    monkeypatch.delenv("REVIEWDIGEST_ARXIV_API", raising=False)


@pytest.fixture
def digest(tmp_path):
    return Digest(tmp_path / "digest")


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The five sample reviews, built once. Tests must not change it."""
    folder = tmp_path_factory.mktemp("sample")
    shutil.copytree(ROOT / "content", folder / "content")
    return Digest(folder).build()
