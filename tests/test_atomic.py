import errno
import fcntl

import pytest

from molgauge.atomic import replacing, write_atomically


def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    (path := tmp_path / ("é" * 127)).touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    write_atomically(link, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)
    assert set(tmp_path.iterdir()) == {path, link}


def test_a_second_writer_is_refused_and_harms_nothing(tmp_path):
    with replacing(path := tmp_path / "rows", alone=True) as stream:
        stream.write(b"first")
        with pytest.raises(OSError, match="another run is writing"), replacing(path, alone=True):
            pass
    assert path.read_text() == "first"


def test_a_draft_that_became_the_result_before_its_lock_is_left_alone(tmp_path, monkeypatch):
    path, draft = tmp_path / "rows", tmp_path / ".rows.partial"
    draft.write_text("first")
    monkeypatch.setattr(fcntl, "flock", lambda *_: draft.replace(path))
    with pytest.raises(OSError, match="another run is writing"), replacing(path, alone=True):
        pass
    assert path.read_text() == "first"


def test_a_file_system_without_locks_is_written_to(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", refuse)
    write_atomically(tmp_path / "rows", "new")
    assert (tmp_path / "rows").read_text() == "new"
