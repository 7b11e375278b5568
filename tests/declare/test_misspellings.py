import pytest

import molgauge
from molgauge import UsageError, catalog
from molgauge.declare.registry import Registry

TABLE = "[tool.molgauge.implementations.mine]\n"
RG = f'{TABLE}method = "rg"\n'
MINE = f'{RG}target = "kernel.py:f"\n'
FILES = '"{input}", "{output}"'
METHODS = "[tool.molgauge.methods]\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MINE.replace("implementations", "implementation"), "'implementation'. Did you mean 'implementations'.*laws"),
        (MINE.replace("molgauge", "molguage"), r"\[tool.molguage\]. Did you mean \[tool.molgauge\]"),
        (MINE.replace("molgauge", "MolGauge"), r"Did you mean \[tool.molgauge\]"),
        (MINE.replace("tool.", "tools."), r"Did you mean \[tool.molgauge\]"),
        (MINE.replace("tool.", ""), r"Did you mean \[tool.molgauge\]"),
        (MINE.replace("tool.molgauge.", ""), r"Did you mean \[tool.molgauge.implementations\]"),
        (MINE.replace(".mine", ""), r"implementations.method: .*implementations.NAME"),
        (MINE.replace(".implementations.mine", ""), r"method belongs in \[tool.molgauge.implementations.NAME"),
        (MINE.replace(TABLE, "[[tool.molgauge.implementations]]\n"), "implementations: this must be a table"),
        (MINE.replace("method =", "metod ="), "implementations.mine: .*Did you mean 'method'"),
        (MINE.replace('"rg"', '"Rg"'), "implementations.mine: .*Did you mean 'rg'.*sasa"),
        (MINE.replace("target", "function"), "implementations.mine: unknown key 'function'.*target, command"),
        (MINE + 'length_unit = "nm"', "implementations.mine: .*Did you mean 'length-unit'"),
        (MINE + "points = 960", "implementations.mine: unknown key 'points'.*Choose from"),
        (MINE + 'build = "make"', r"move it up, to \[tool.molgauge\]"),
        (MINE + 'device = "gpu"', "Choose from: cpu, cuda"),
        (MINE + f'command = ["./a", {FILES}]', "not both"),
        (RG + 'command = "./a {input} {output}"', "command must be a list"),
        (RG + 'command = ["./a {input} {output}"]', "each word has quotes of its own"),
        (RG + "command = []", "target is missing"),
        (RG + f'command = ["./a", {FILES}, 960]', "list of words in quotes"),
        (RG + 'command = ["./a", "{inptu}", "{output}"]', "Did you mean 'input'"),
        (RG + 'command = ["./a", "{input}"]', "needs {output}"),
        (RG + 'command = ["./a", "{input}", ">", "{output}"]', "no shell"),
        (RG + f'command = ["./a", {FILES}]\noptions.n = 1', 'add "{n}"'),
        (RG + f'command = ["./a", {FILES}, "{{n}}"]\noptions.n = [1]', "a number, text"),
        ("tool.molgauge = 3", "molgauge must be a table"),
        (METHODS + 'toy = "tests.toi:toy"', "methods.toy: .*Did you mean 'tests.toy'"),
        (METHODS + 'toy = "tests.toy:toi"', "methods.toy: .*Choose from: toy$"),
        (METHODS + 'toy = "tests.toy.toy"', "methods.toy: a target is FILE.py:NAME"),
        (METHODS + 'toy = "tests.toy:lengths"', "methods.toy: .*not a molgauge.Method"),
        (METHODS + 'toi = "tests.toy:toy"', "methods.toi: its Method is named 'toy'"),
        (METHODS + 'rg = "tests.toy:toy"', "methods.rg: there is already a method"),
        (METHODS + 'toy = "keywrod.py:m"', "methods.toy: .*Choose from: keyword_slip"),
        (METHODS + 'toy = "keyword_slip.py:m"', "methods.toy: .*'input'.*It takes: name, summary"),
        ('[tool.molgauge.laws]\nrgg = ["a.py:b"]', "laws.rgg: .*Did you mean 'rg'"),
        ('[tool.molgauge.laws]\nrg = "a.py:b"', "laws.rg: .*a list of targets"),
        ('[tool.molgauge.study]\na = "a.py:b"', "Did you mean 'studies'"),
        ('[project.entry-points."molgauge.method"]\na = "a:b"', "Did you mean 'molgauge.methods'"),
    ],
)
def test_error_has_the_file_the_key_and_the_choices(project, text, cause):
    project.write("keyword_slip.py", 'import molgauge\nm = molgauge.Method("m", "", len, input=[])')
    project.write("pyproject.toml", text)
    with pytest.raises(UsageError, match=f"pyproject.toml.*({cause})"):
        registry = Registry(catalog.methods())
        for method in registry.methods.values():
            registry.implementations(method)


def test_misnamed_file(project):
    project.write("molguage.toml", MINE)
    with pytest.raises(UsageError, match=r"molguage\.toml is not read"):
        Registry(catalog.methods()).own()


def test_other_tools_are_left_alone(project):
    project.write("pyproject.toml", '[tool.molecule]\nbuild = "x"\n[tool.molgauge-plot]\ncolour = "red"')
    assert Registry(catalog.methods()).own() == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('target = "kernal.py:f"', "target: .*Did you mean 'kernel.py'"),
        ('target = "kernal:f"', "target: .*Did you mean 'kernel'"),
        ('target = "kernel.py:ff"', "target: .*Did you mean 'f'"),
        (f'command = ["./area", {FILES}]', "command: .*Did you mean 'areas'"),
        (f'command = ["areas", {FILES}]', "command: .*write ./areas"),
        (f'command = ["./kernel.py", {FILES}]', "command: .*not executable"),
    ],
)
def test_misspelt_target(project, line, cause):
    project.kernel("pass")
    (project.folder / "areas").touch(0o755)
    project.write("pyproject.toml", RG + line)
    with pytest.raises(UsageError, match=f"pyproject.toml, implementations.mine.{cause}"):
        molgauge.get("rg", "mine")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["check rg mine", "bench rg mine", "reproduce mine", "list mine"])
def test_misspelt_target_gives_status_2(project, command):
    project.kernel("pass")
    project.write("pyproject.toml", MINE.replace("kernel", "kernal") + '[tool.molgauge.studies]\nmine = "kernal.py:s"')
    result = project.run(*command.split())
    assert (result.returncode, "pyproject.toml, " in result.stderr, "'kernel.py'" in result.stderr) == (2, True, True)
