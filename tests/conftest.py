import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the developer's own settings and shows."""
    for name in [name for name in os.environ if name.startswith("REDPEN_") and "TEST" not in name]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("REDPEN_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
