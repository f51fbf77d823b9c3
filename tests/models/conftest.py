import os

import pytest


@pytest.fixture(autouse=True)
def no_ambient_model(monkeypatch):
    for name in list(os.environ):
        if name.startswith("OPENAI_") or name in ("ANYPAGE_MODEL", "ANYPAGE_API_KEY"):
            monkeypatch.delenv(name)
