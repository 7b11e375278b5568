import pytest


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=1, help="how many seeds each faulty and sound subject is tried on")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder to work in, and a function that writes a file there."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")

    return write
