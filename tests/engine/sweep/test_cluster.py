"""A real scheduler and two worker processes, on loopback."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import molgauge
from molgauge import UsageError

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow


class Cluster:
    def __init__(self, environment, home):
        self._environment, self._home, self.processes = environment, home, []

    def start(self, workers):
        file = self._home / "scheduler.json"
        loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        self._launch("scheduler", *loopback, "--port", "0", "--scheduler-file", str(file))
        deadline = time.monotonic() + 120
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        self.address = json.loads(file.read_text())["address"]
        for _ in range(workers):
            self._launch("worker", self.address, *loopback, "--nthreads", "1", "--no-nanny", "--local-directory", ".")
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)

    def kill_worker_above(self, pid):
        above = {process.pid for process in psutil.Process(pid).parents()}
        (worker,) = [process for process in self.processes if process.pid in above]
        worker.kill()
        worker.wait()

    def _launch(self, kind, *words):
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *words]
        self.processes.append(subprocess.Popen(command, cwd=self._home, env=self._environment))


@pytest.fixture
def cluster(folder, tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    made = Cluster(folder.project.environment | {"TMPDIR": str(home)}, home)
    yield made
    for process in made.processes:
        process.kill()
        process.wait()


def test_run_survives_a_killed_worker_and_resumes_after_a_lost_scheduler(folder, cluster, capsys):
    folder.fill(300, crash=20, wait=200)
    cluster.start(workers=2)
    expected = 1, folder.totals(sorted(set(range(300)) - {20}))
    with ThreadPoolExecutor() as threads:
        running = threads.submit(folder.rows, "d", per="total", scheduler=cluster.address)
        try:
            cluster.kill_worker_above(folder.wait_for(200))
        finally:
            Path("go").touch()
        assert running.result() == expected
        assert len({pid for name, pid in folder.started() if name == folder.name(200)}) == 2

        Path("go").unlink()
        folder.log.unlink()
        folder.fill(300, crash=20, wait=299)  # the last file goes out only after most answers have come back
        running = threads.submit(folder.rows, "d", per="total", scheduler=cluster.address)
        try:
            folder.wait_for(299)
            cluster.processes[0].kill()
            with pytest.raises(UsageError, match="was lost"):
                running.result(timeout=120)
        finally:
            Path("go").touch()
    assert folder.rows("d", per="total", jobs=1) == expected
    assert "resuming" in capsys.readouterr().err


def test_check_survives_a_killed_worker(folder, cluster):
    folder.fill(100)
    body = """
        if xyz[0, 0] == 60:
            open("log", "a").write(f"d/060.pts {os.getpid()}\\n")
            while not os.path.exists("go"): time.sleep(0.02)
        if xyz[0, 0] == 70: factor *= 2
    """
    target = folder.project.kernel(body)
    cluster.start(workers=2)
    with ThreadPoolExecutor() as threads:
        running = threads.submit(
            molgauge.check, "filed", target, inputs="d", input_only=True, scheduler=cluster.address
        )
        try:
            cluster.kill_worker_above(folder.wait_for(60))
        finally:
            Path("go").touch()
        files = running.result().implementations[0]["files"]
    assert (files["held"], files["failed"], files["worst"][0]["file"]) == (99, 1, folder.name(70))
