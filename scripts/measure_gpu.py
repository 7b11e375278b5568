"""Run every GPU check and benchmark, and save their records. It needs no install, and no data from outside.

python -m scripts.measure_gpu [FOLDER]
"""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import molgauge
from molgauge import catalog
from molgauge.declare.method import Method
from molgauge.declare.record import Record
from scripts.tiling import MILLION, tiled

ROOT = Path(__file__).parents[1]
TESTS = (
    "tests/implementations/surface/cuda/on_device.py",
    "tests/engine/on_gpu.py",
    "tests/implementations/surface/neural/on_gpu.py",
)
TARGET_ATOMS_A_SECOND, TARGET_OVER_CPU = 30e6, 50
SECONDS_FOR_CHECKS = 270  # so that one that stalls does not cost the benchmarks


def on_gpu(method: Method) -> list[str]:
    return [each.name for each in method.implementations if each.device == "cuda"]


def checks(methods: list[Method], folder: Path) -> bool:
    """Run the tests and each method's check, all at once, since they are not timed. Return whether all passed."""
    commands = [["pytest", "-q", "-rs", *TESTS, f"--junitxml={folder / 'tests.xml'}"]]
    commands += [["molgauge", "check", m.name, *on_gpu(m), "--json", f"{folder}/check-{m.name}.json"] for m in methods]

    def passes(command: list[str]) -> bool:
        try:
            words = [sys.executable, "-m", *command]
            done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, timeout=SECONDS_FOR_CHECKS)
        except subprocess.TimeoutExpired:
            print(f"{' '.join(command[:3])} did not end in {SECONDS_FOR_CHECKS} s.", flush=True)
            return False
        print(done.stdout + done.stderr * bool(done.returncode), flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(len(commands)) as pool:
        return all(list(pool.map(passes, commands)))


def benchmark(method: Method, folder: Path) -> Record:
    inputs = method.workload_inputs()
    names = on_gpu(method)
    if method.name == "sasa":
        names.append("neural")  # beside `neural-cuda`
        inputs["million"] = tiled(max(inputs.values(), key=lambda args: len(args[0])), MILLION)
    record = molgauge.bench(method.name, *names, inputs=inputs)
    record.save(folder / f"bench-{method.name}.json")
    print(molgauge.summary(record), end="\n\n", flush=True)
    return record


def against_targets(record: Record) -> str:
    seconds = {entry["name"]: row.get("seconds") for entry in record.implementations for row in entry["timings"][-1:]}
    if not (record.passed and seconds.get("cuda") and seconds.get("cpu")):
        return "The targets could not be measured."
    return (
        f"On a million atoms, `cuda` does {MILLION / seconds['cuda'] / 1e6:.1f} million a second, "
        f"and is {seconds['cpu'] / seconds['cuda']:.1f} times as fast as one core. "
        f"The targets are {TARGET_ATOMS_A_SECOND / 1e6:.0f} million and {TARGET_OVER_CPU} times."
    )


def main(folder: Path) -> int:
    started = time.monotonic()
    molgauge.get("sasa", "cuda")  # which says if there is no GPU
    folder.mkdir(parents=True, exist_ok=True)
    methods = list(filter(on_gpu, catalog.methods()))
    passed = checks(methods, folder)
    records = {method.name: benchmark(method, folder) for method in methods}
    passed &= all(record.passed for record in records.values())
    print(against_targets(records["sasa"]))
    print(f"{'All passed' if passed else 'SOMETHING FAILED'}, in {time.monotonic() - started:.0f} s. Records: {folder}")
    return 0 if passed else 1


if __name__ == "__main__":
    try:
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else ".molgauge/gpu").resolve()))
    except molgauge.UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
