import os
from pathlib import Path

from molgauge.engine.sweep.sources import find_sources


def found(*paths):
    return [
        (source.name, source.problem) if source.problem else source.name for source in find_sources(paths, [".pts"])
    ]


def test_a_folder_gives_each_file_of_the_kind_once_in_order(project):
    for name in "b.pts", "a.PTS.GZ", "sub/c.pts", ".hidden.pts", ".git/d.pts", "notes.txt", "e.gz":
        project.write(f"d/{name}", "")
    Path("d/sub/loop").symlink_to("..")
    Path("alias").symlink_to("d")
    assert found("d/b.pts", "./d/", "alias", "d/notes.txt") == ["d/b.pts", "d/a.PTS.GZ", "d/sub/c.pts", "d/notes.txt"]


def test_patterns_are_expanded_unless_they_name_a_file(project):
    for name in "a.pts", "[a].pts", "notes.txt", "sub/c.pts":
        project.write(name, "")
    assert found("[a].pts") == ["[a].pts"]
    assert found("**/?.pts") == ["a.pts", "sub/c.pts"]
    assert "notes.txt" not in found("*")
    assert found("*.txt") == ["notes.txt"]


def test_what_cannot_be_read_is_a_bad_file(project):
    Path("empty").mkdir()
    Path("d").mkdir()
    Path("d/dangling.pts").symlink_to("gone")
    os.mkfifo("d/pipe.pts")
    assert found("absent.pts", "empty", "z*.pts", "d") == [
        ("absent.pts", "No such file or directory"),
        ("empty", "it holds no file that ends in .pts"),
        ("z*.pts", "no file matches it"),
        ("d/dangling.pts", "No such file or directory"),
        ("d/pipe.pts", "it is not a regular file"),
    ]
