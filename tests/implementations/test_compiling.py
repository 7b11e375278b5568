"""The cache, tried on a throwaway kernel in new processes."""

import os
import subprocess
import sys

import pytest

KERNEL = """
import numba
from helper import scaled
from molgauge.implementations.compiling import kernel

@kernel
def run(x):
    return scaled(x)

print(run(7), bool(run.stats.cache_hits), repr(numba.config.CACHE_DIR))
"""
HELPER = """
from molgauge.implementations.compiling import step

@step
def scaled(x):
    return {} * x
"""


@pytest.fixture
def run(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "main.py").write_text(KERNEL)

    def run(factor):
        (source / "helper.py").write_text(HELPER.format(factor))
        environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache"), "NUMBA_CACHE_DIR": ""}
        command = [sys.executable, "-B", source / "main.py"]
        printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
        assert sorted(path.name for path in source.iterdir()) == ["helper.py", "main.py"]
        return printed.strip()

    return run


def test_cache_is_used_until_it_is_damaged_or_a_helper_changes(run, tmp_path):
    assert run(2) == "14 False ''"
    for path in tmp_path.glob("cache/molgauge/*/*"):
        path.write_bytes(path.read_bytes()[:40])
    assert [run(2), run(2), run(3)] == ["14 False ''", "14 True ''", "21 False ''"]
    assert len(list(tmp_path.glob("cache/molgauge/*/*.nbi"))) == 2


def test_unwritable_cache(run, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert run(2) == "14 False ''"
