import gzip
import itertools
import os
import stat

import pytest

from fairseq_ape.errors import InputError
from fairseq_ape.formats.output import (
    FILE_LIST,
    open_folder,
    open_output,
    refuse_folder,
    refuse_overwrite,
    replace_file,
)


def own_files(folder):
    mark = folder / "model.json"
    return ["model.json", "sub/old"] if mark.exists() and mark.read_text() != "theirs" else []


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def save(path, files):
    with open_folder(path, own_files) as folder:
        put(folder, files)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != FILE_LIST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_file_is_replaced_whole_and_keeps_its_mode(tmp_path):
    put(tmp_path, {"out": "old"})
    (tmp_path / "out").chmod(0o600)
    with pytest.raises(KeyboardInterrupt), open_output(tmp_path / "out") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"out": "old"}
    with open_output(tmp_path / "out") as stream:
        stream.write(b"new")
    assert (contents(tmp_path), mode(tmp_path / "out")) == ({"out": "new"}, 0o600)


def test_a_locked_writer_clears_a_killed_runs_draft_and_may_change_nothing(tmp_path):
    put(tmp_path, {"out": "old", ".out.part": "left by a kill"})
    with replace_file(tmp_path / "out", locked=True) as draft:
        assert draft.read_text() == ""
        draft.unlink()
    assert contents(tmp_path) == {"out": "old"}


def test_a_name_in_gz_is_compressed(tmp_path):
    with open_output(tmp_path / "out.gz") as stream:
        stream.write(b"text")
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == b"text"


def test_what_is_read_only_is_refused(tmp_path):
    save(tmp_path / "model", {"model.json": "1"})
    protected = tmp_path / "model/model.json"
    protected.chmod(0o444)
    with pytest.raises(InputError, match="model.json is read-only"):
        refuse_overwrite(protected)
    with pytest.raises(InputError, match="model.json is read-only"), open_output(protected):
        pass
    with pytest.raises(InputError, match="model.json is read-only"):
        refuse_folder(tmp_path / "model", own_files, overwrite=True)
    assert contents(tmp_path) == {"model/model.json": "1"}


@pytest.mark.parametrize("make", [put, save], ids=["released", "listed"])
def test_a_new_folder_keeps_the_mode_and_the_users_files(tmp_path, make):
    out = tmp_path / "model"
    make(out, {"model.json": "1", "sub/old": "1"})
    put(out, {"notes.txt": "mine", "sub/notes.txt": "mine", "weights": "mine"})
    out.chmod(0o700)
    refuse_folder(out, own_files, overwrite=True, inputs=[out / "notes.txt"])
    with open_folder(out, own_files) as folder:
        put(folder, {"model.json": "2", "sub/new": "2", "weights": "2"})
        put(out, {"saved/meanwhile": "mine"})
    mine = dict.fromkeys(["notes.txt", "sub/notes.txt", "weights.kept1", "saved/meanwhile"], "mine")
    assert contents(out) == {"model.json": "2", "sub/new": "2", "weights": "2", **mine}
    save(out, {"model.json": "3"})
    assert contents(out) == {"model.json": "3", **mine}
    assert (mode(out), list(tmp_path.iterdir())) == (0o700, [out])


def test_another_programs_folder_is_refused_and_never_deleted(tmp_path):
    put(tmp_path / "model", {"model.json": "theirs"})
    with pytest.raises(InputError, match="this command did not make it"):
        refuse_folder(tmp_path / "model", own_files, overwrite=True)
    save(tmp_path / "model", {"model.json": "1"})  # as if theirs had appeared during training
    assert contents(tmp_path / "model") == {"model.json": "1", "model.json.kept1": "theirs"}


def test_an_input_that_would_be_replaced_is_refused(tmp_path):
    save(tmp_path, {"model.json": "1", "sub/old": "1"})
    with pytest.raises(InputError, match="would delete the input"):
        refuse_folder(tmp_path, own_files, overwrite=True, inputs=[tmp_path / "sub"])


def save_until_killed(out, steps):
    """Replace `out` in a process that dies after so many renames and deletions. True if it got through."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    counter = itertools.count()

    def mortal(function):
        return lambda *args, **options: os._exit(9) if next(counter) == steps else function(*args, **options)

    try:
        os.rename, os.unlink, os.rmdir = map(mortal, (os.rename, os.unlink, os.rmdir))
        save(out, {"model.json": "2", "sub/new": "2"})
    finally:
        os._exit(0)


def test_a_kill_at_any_step_loses_nothing(tmp_path):
    mine = {"notes.txt": "mine", "sub/notes.txt": "mine"}
    versions = [{"model.json": "1", "sub/old": "1", **mine}, {"model.json": "2", "sub/new": "2", **mine}]
    seen = []
    for steps in itertools.count():
        out = tmp_path / str(steps) / "model"
        save(out, {"model.json": "1", "sub/old": "1"})
        put(out, mine)
        finished = save_until_killed(out, steps)
        with pytest.raises(InputError, match="finished already"):
            refuse_folder(out, own_files, overwrite=False)
        seen.append(versions.index(contents(out)))
        if finished:
            break
    assert seen[:3] == [0, 0, 1] and seen == sorted(seen)
