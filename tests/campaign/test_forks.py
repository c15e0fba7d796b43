"""Two copies of one campaign."""

import os
import shutil
import tomllib

import pytest
import tomli_w

from tests.campaign.copies import commit, git, sync
from tracker.campaign import forks, writing
from tracker.campaign.folder import Campaign
from tracker.campaign.refusals import Forked
from tracker.storage import files, locations


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.toml")}


def branches(weekly):
    count = len(Campaign(weekly.folder).branches)
    return [Campaign(weekly.folder, number) for number in range(count)]


def health(campaign):
    return [who.hp for who in campaign.cast]


def keep(weekly, tracker, hp):
    [branch] = [it for it in branches(weekly) if health(it) == hp]
    forks.keep_branch(weekly.folder, branch.chapters[-1])
    assert tracker("check", weekly.folder)[::2] == (0, "")
    weekly.run("note on we go", file="ford")
    assert [who["hp"] for who in weekly.cast.values()] == hp and not weekly.warnings


@pytest.mark.parametrize(
    "suffix, with_contents",
    [
        (" (conflicted copy)", True),
        (" (conflicted copy)", False),
        ("-LAPTOP", False),
        (" 2", True),
        (".sync-conflict-20261229-1-ABC", True),
    ],
)
@pytest.mark.parametrize("file", ["ford", None])
def test_an_older_copy_is_a_fork_and_changes_nothing(weekly, tracker, suffix, file, with_contents):
    weekly.run("damage Ada 5", file=file)
    path = weekly.chapter(2 if file else 1)
    older = path.read_bytes()
    tracker("run", path, script="damage Ada 12")
    (copy := path.with_stem(path.stem + suffix)).write_bytes(older)
    if not with_contents:
        (weekly.folder / "contents.toml").unlink()
    before = everything(weekly.folder)
    assert [who["hp"] for who in weekly.cast.values()] == [13, 20]
    assert copy.name in weekly.warnings and copy.name in tracker("log", weekly.folder)[2]
    assert tracker("log", weekly.folder)[1].count("### ") == 1
    for call in (["check"], ["run"], ["run", "duel", "--campaign"]):
        status, _, err = tracker(*call, weekly.folder, script="rest")
        assert status == 2 and path.name in err and copy.name in err
    assert tracker("run", path, script="rest")[0] == 2 and everything(weekly.folder) == before
    keep(weekly, tracker, [25, 20])
    assert before[path] in everything(weekly.folder / "attic").values()


def test_moving_either_copy_out_ends_a_fork(weekly, tracker, tmp_path):
    weekly.run("damage Ada 5", file="ford")
    path = weekly.chapter(2)
    shutil.copy(path, path.with_stem("0002-ford-LAPTOP"))
    (older := tmp_path / "older").write_bytes(path.with_stem("0002-ford-LAPTOP").read_bytes())
    tracker("run", path, script="damage Ada 12")  # which puts the equal copy away
    shutil.copy(older, path.with_stem("0002-ford-LAPTOP"))
    assert tracker("check", weekly.folder)[0] == 2
    path.unlink()
    assert tracker("check", weekly.folder)[::2] == (0, "")
    assert weekly.run("damage Ada 1")["Ada"]["hp"] == 24


def test_an_equal_copy_is_no_fork_now_or_later(weekly, tracker):
    weekly.run("damage Ada 5")
    shutil.copy(weekly.chapter(1), weekly.chapter(1).with_stem("0001-between-fights 2"))
    assert tracker("check", weekly.folder)[::2] == (0, "") and len(weekly.cast) == 2
    weekly.run("damage Ada 1")
    assert weekly.cast["Ada"]["hp"] == 24 and not weekly.warnings
    assert len(list(weekly.folder.glob("attic/*"))) == 1


# What each copy plays. None is the time between fights, and "on" goes on in the last fight.
PLAYS = [
    ("lair", "lair"),
    ("lair", "ford"),
    (None, None),
    (None, "lair"),
    ("on", "lair"),
    ("on", "on"),
]


@pytest.mark.slow
@pytest.mark.parametrize("kept", [[18, 20], [25, 17]])
@pytest.mark.parametrize("ours, theirs", PLAYS)
@pytest.mark.parametrize("tool", ["sync", "git"])
def test_two_copies_that_both_played_on(weekly, tracker, tmp_path, tool, ours, theirs, kept):
    if tool == "git" and not shutil.which("git"):
        pytest.skip("git is not installed")
    weekly.run("damage Ada 5", file="ford")
    home, other, base = weekly.folder, tmp_path / "laptop", tmp_path / "base"
    if tool == "git":
        git(home, "init")
        commit(home)
    for copy in (other, base):
        shutil.copytree(home, copy)
    for weekly.folder, file, line in ((other, theirs, "damage Bo 3"), (home, ours, "damage Ada 7")):
        if file == "on":
            tracker("run", weekly.chapter(2), script=line)
        else:
            weekly.run(line, file=file)
    if tool == "git":
        for copy in (home, other):
            commit(copy)
        git(home, "pull", "--no-rebase", other)
    else:
        sync(home, other, base)
    assert tracker("check", home)[0] == 2
    assert sorted(map(health, branches(weekly))) == [[18, 20], [25, 17]]
    keep(weekly, tracker, kept)


def test_one_copy_that_played_on_alone_is_no_fork(weekly, tracker, tmp_path):
    weekly.run("damage Ada 5", file="ford")
    home, base = weekly.folder, shutil.copytree(weekly.folder, tmp_path / "base")
    weekly.folder = shutil.copytree(home, tmp_path / "laptop")
    tracker("run", weekly.chapter(2), script="damage Ada 1\nend")
    weekly.run("damage Bo 3", file="lair")
    sync(home, weekly.folder, base)
    assert tracker("check", home)[::2] == (0, "") and health(Campaign(home)) == [24, 17]


def sorted_by_a_tool(data):
    table = tomllib.loads(data.decode())
    return tomli_w.dumps(dict(sorted(table.items(), reverse=True))).encode()


@pytest.mark.parametrize(
    "rewrite", [sorted_by_a_tool, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")]
)
def test_another_layout_or_line_end_is_no_fork(weekly, tracker, rewrite):
    weekly.run("damage Ada 5", file="ford")
    weekly.run("damage Ada 1", file="lair")
    for path in locations.toml_files(weekly.folder / "chapters"):
        path.write_bytes(rewrite(path.read_bytes()))
    for left in (23, 22):
        assert weekly.run("damage Ada 1")["Ada"]["hp"] == left
        assert tracker("check", weekly.folder)[::2] == (0, "")


def test_a_chapter_that_comes_late_is_not_passed_over(weekly, tracker, tmp_path):
    weekly.run("damage Ada 5", file="ford")
    path = weekly.chapter(2)
    path.rename(tmp_path / "on its way")
    weekly.run("damage Bo 1")
    (tmp_path / "on its way").rename(path)
    assert sorted(map(health, branches(weekly))) == [[25, 20], [30, 19]]


def test_a_copy_that_arrives_during_play_stops_the_next_command(weekly):
    weekly.run("damage Ada 5", file="ford")
    older = (path := weekly.chapter(2)).read_bytes()
    with writing.resume(path) as fight:
        fight.do(fight.play.parse("damage Ada 1"))
        path.with_stem("0002-ford 2").write_bytes(older)
        os.utime(path.parent, ns=(0, 0))  # the clock may not have moved
        with pytest.raises(Forked):
            fight.do(fight.play.parse("damage Ada 1"))


def test_an_outside_edit_is_kept_in_the_attic_but_a_new_timestamp_is_ignored(weekly):
    weekly.run("damage Ada 5", file="ford")
    with writing.resume(path := weekly.chapter(2)) as fight:
        for more, kept in ((b"", 0), (b"", 0), (b"# mine\n", 1)):
            files.write_atomically(path, path.read_bytes() + more)
            fight.do(fight.play.parse("damage Ada 1"))
            assert len(list(weekly.folder.glob("attic/*"))) == kept == bool(fight.notice)
    assert len(locations.toml_files(path.parent)) == 2 and weekly.cast["Ada"]["hp"] == 22


@pytest.mark.parametrize("kept", [[25, 20], [16, 20]])
@pytest.mark.parametrize("between", [False, True])
@pytest.mark.parametrize("saved_as", [False, True])
def test_a_fallback_save_is_offered_as_a_branch(weekly, tracker, tmp_path, kept, between, saved_as):
    weekly.run("damage Ada 5", file="ford")
    real = files.write_atomically

    def write(path, *parts, **options):
        if weekly.folder in path.parents:
            raise OSError(28, "No space left on device")
        real(path, *parts, **options)

    begin = (
        writing.open_between_fights(weekly.folder)[0]
        if between
        else writing.resume(weekly.chapter(2))
    )
    with pytest.MonkeyPatch.context() as patch, begin as session:
        patch.setattr(files, "write_atomically", write)
        session.do(session.play.parse("damage Ada 9"))
        assert session.save_error and not Campaign(weekly.folder).fork_message()
        if saved_as:
            session.save_as(tmp_path / "rescued.toml")
    status, _, err = tracker("check", weekly.folder)
    assert status == 2 and "spare" in err and ("rescued" if saved_as else "unsaved") in err
    keep(weekly, tracker, kept)
    assert not locations.toml_files(locations.folder("saves"))
    session.discard_fallback_save()
