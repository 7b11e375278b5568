"""Each side must run its own revision's code, however the user's copy is installed."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from molgauge.engine.revisions import building
from tests.repository import DECLARATION, Repository

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[3]

PYPROJECT = """
[build-system]
requires = ["setuptools>=77"]
build-backend = "setuptools.build_meta"

[project]
name = "fast-lengths"
version = "1"

[tool.molgauge.implementations.mine]
method = "toy"
target = "{target}"

[tool.setuptools]
package-dir = {{ "fast" = "{folder}/fast" }}
packages = ["fast"]
"""
SETUP = (
    "from setuptools import Extension, setup\nsetup(ext_modules=[Extension('fast._work', ['{folder}/fast/work.c'])])\n"
)
EXTENSION = """
#include <Python.h>
static PyObject *work(PyObject *self, PyObject *none) {{
    for (volatile long i = 0; i < {steps}; i++);
    Py_RETURN_NONE;
}}
static PyMethodDef methods[] = {{{{"work", work, METH_NOARGS, ""}}, {{0}}}};
static PyModuleDef module = {{PyModuleDef_HEAD_INIT, "_work", "", -1, methods}};
PyMODINIT_FUNC PyInit__work(void) {{ return PyModule_Create(&module); }}
"""
LIBRARY = "void work(void) {{ for (volatile long i = 0; i < {steps}; i++); }}"
SLOW = 5_000_000


@pytest.fixture
def installed(project, monkeypatch):
    """Return a function that runs a shell command, and from then on molgauge, in an environment in the project."""

    def install(command):
        project.write(".gitignore", "*.so\nbuild/\n*.egg-info/\n.venv/\n")
        building.build(command, project.folder, project.folder / ".venv")
        monkeypatch.setattr(sys, "executable", str(project.folder / ".venv" / "bin" / "python"))

    return install


@pytest.mark.parametrize(
    ("how", "build", "target"),
    [
        ("--editable", "", "fast:f"),
        ("", "", "src/fast/__init__.py:f"),
        ("--editable", "python setup.py build_ext --inplace", "fast:f"),
        ("--editable", "pip install --no-build-isolation --editable .", "fast:f"),
    ],
)
def test_slowdown_in_a_c_extension_fails(project, installed, how, build, target):
    repository = Repository(project)
    layout = PYPROJECT.format(target=target, folder="src").replace('"fast" = "src/fast"', '"" = "src"')
    project.write("pyproject.toml", layout + f'[tool.molgauge]\nbuild = "{build}"\n' * bool(build))
    project.write("setup.py", SETUP.format(folder="src"))
    project.kernel("from fast._work import work; work()", "src/fast/__init__.py")
    project.write("src/fast/work.c", EXTENSION.format(steps=0))
    installed(f"pip install --no-build-isolation {how} .")
    repository.commit()
    project.write("src/fast/work.c", EXTENSION.format(steps=SLOW))  # and the user's own binary is now stale
    before = repository.state()
    done = repository.compare()
    assert (done.returncode, done.changes) == (1, {"toy/mine/slower": "failed"})
    binaries = [
        next(digest for file, digest in files.items() if file.endswith(".so"))
        for files in done.entries["toy/mine"]["proof"].values()
    ]
    assert len(set(binaries)) == 2
    assert {file: state for file, state in repository.state().items() if file.suffix != ".pyc"} == {
        file: state for file, state in before.items() if file.suffix != ".pyc"
    }


@pytest.mark.parametrize("how", ["--editable", ""])
def test_python_package_in_any_folder_comes_from_its_revision(project, installed, how):
    repository = Repository(project)
    project.write("pyproject.toml", PYPROJECT.format(target="fast:f", folder="code/python"))
    project.kernel("pass", "code/python/fast/__init__.py")
    installed("true")
    repository.commit()
    # BASE lacks this module, and must not be handed the installed one.
    project.write("code/python/fast/brake.py", "")
    body = "try: import fast.brake; time.sleep(0.003)\nexcept ImportError: pass"
    project.kernel(body, "code/python/fast/__init__.py")
    repository.git("commit", "--quiet", "--all", "--message", "Use the brake if there is one")
    installed(f"pip install --no-build-isolation {how} .")
    assert repository.compare().changes == {"toy/mine/slower": "failed"}


def test_library_is_built_for_each_side_and_a_fixed_path_is_refused(repository):
    command = "cc -shared -o work.so work.c"
    repository.write(".gitignore", "*.so")
    repository.write("work.c", LIBRARY.format(steps=0))
    subprocess.run(command, shell=True, check=True)
    loading = "import ctypes; ctypes.CDLL({}).work()"
    repository.kernel(loading.format("os.path.dirname(__file__) + '/work.so'"))
    repository.commit()
    repository.write("work.c", LIBRARY.format(steps=SLOW))
    done = repository.compare()
    assert done.returncode == 2 and "work.c has changed, and nothing builds it" in done.stderr
    repository.write("molgauge.toml", f'build = "{command}"\n{DECLARATION}')
    assert repository.compare().changes == {"toy/mine/slower": "failed"}
    repository.kernel(loading.format(repr(str(repository.folder / "work.so"))))
    done = repository.compare()
    assert done.returncode == 2 and f"{repository.folder}/work.so, which is not from its revision" in done.stdout


def test_optional_extension_is_built_for_a_project_in_a_subfolder(project, installed):
    repository = Repository(project)
    project.write("pyproject.toml", PYPROJECT.format(target="", folder="src").replace("[tool.molgauge", "[tool.other"))
    project.write("setup.py", SETUP.format(folder="src"))
    project.write("benchmarks/molgauge.toml", DECLARATION.replace("kernel.py", "fast"))
    project.kernel("try: from fast._work import work; work()\nexcept ImportError: pass", "src/fast/__init__.py")
    project.write("src/fast/work.c", EXTENSION.format(steps=0))
    installed("pip install --no-build-isolation --editable .")
    repository.commit()
    project.write("src/fast/work.c", EXTENSION.format(steps=SLOW))
    project.folder /= "benchmarks"
    assert repository.compare().changes == {"toy/mine/slower": "failed"}


def test_install_that_does_not_say_where_it_came_from_is_not_used(repository, tmp_path_factory):
    repository.write("kernel.py", "from fast import f")
    repository.kernel("pass", "python/fast/__init__.py")
    repository.commit()
    elsewhere = shutil.copytree(repository.folder / "python", tmp_path_factory.mktemp("install") / "packages")
    repository.project.environment["PYTHONPATH"] += f":{elsewhere}"
    repository.kernel("time.sleep(0.003)", "python/fast/__init__.py")
    assert repository.compare().changes == {"toy/mine/slower": "failed"}


def test_our_own_repository(tmp_path, project):
    """A wrong kernel, a removed implementation and a worse extrapolation, with the harness from outside the copy."""
    for name in "molgauge", "reference", "implementations":
        shutil.copytree(ROOT / name, tmp_path / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)

    def edit(name, old, new):
        text = (tmp_path / name).read_text()
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new))

    edit("molgauge/catalog/chain/study/experiment.py", '"quick": 20', '"quick": 3')
    repository = Repository(project)
    repository.commit()
    edit("molgauge/catalog/chain/split.py", 'Implementation("reference"', 'Implementation("renamed"')
    edit("molgauge/tools/chain/tutorial.py", "32, 6000", "32, 300")
    with (tmp_path / "implementations/chain/cpu_rg.py").open("a") as kernel:
        kernel.write("\n\ndef radius_of_gyration(xyz, masses):\n    return np.sqrt(np.var(xyz, axis=0).sum())\n")
    done = repository.compare("HEAD", "--only", "rg/cpu", "--only", "split/reference", "--only", "chain-size")
    expected = {"rg/cpu/law/reference", "split/reference/removed", "study/chain-size/errors"}
    assert done.returncode == 1 and expected <= {name for name, status in done.changes.items() if status == "failed"}
    assert "implementations/chain/cpu_rg.py" in done.entries["rg/cpu"]["proof"]["base"]
