import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import molgauge
from molgauge import Document, Runner, UsageError
from molgauge.cli.rows import write_rows
from molgauge.engine.sweep.sweeping import Where
from molgauge.run_api import Request
from tests.toy_files import filed


def answer(path, options, compute):
    values = np.array(path.read_text().split(), float)
    yield "a note"
    yield Document({"values": values, "most": np.inf}, f"sum {values.sum()}\x1b", {"value": values})


summed = replace(filed, runner=Runner("filed", "", answer=answer, suffixes=[".pts"], document=True))
FIRST = {"file": "a.pts", "values": [0.1, 0.2], "most": "inf", "notes": ["a note"]}


@pytest.fixture(autouse=True)
def files(project):
    Path("a.pts").write_text("0.1 0.2")
    Path("b.pts").write_text("4")


def written(format, *paths):
    write_rows(Request(summed, paths, {}, None, Where(), None), format, stream := io.BytesIO(), all_notes=False)
    return stream.getvalue().decode()


def test_one_file_gives_one_document():
    assert json.loads(written("json", "a.pts")) == FIRST
    assert written("table", "a.pts") == "a.pts\n\nsum 0.30000000000000004\\x1b\n\n"
    assert written("csv", "a.pts") == "file,value\na.pts,0.1\na.pts,0.2\n"
    document = molgauge.run(summed, "a.pts")
    assert (document["notes"], document.to_frame().value.tolist()) == (["a note"], [0.1, 0.2])


def test_a_pattern_or_several_files_give_a_list():
    assert json.loads(written("json", "a*")) == [FIRST]
    Path("c.pts").write_text("word")
    with pytest.warns(match="1 of 3 files could not be answered"):
        assert [each["file"] for each in molgauge.run(summed, ".", jobs=1)] == ["a.pts", "b.pts"]


def test_a_runner_must_say_that_it_gives_a_document():
    with pytest.raises(UsageError, match="lacks document=True"):
        molgauge.run(replace(filed, runner=replace(summed.runner, document=False)), "a.pts")
