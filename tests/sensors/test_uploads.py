"""A folder of upload files: replayed, followed, and kept."""

import os
import sqlite3
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

import outburst
from outburst.errors import InputError
from outburst.files import Upload
from outburst.sensors.history import SensorHistory
from outburst.sensors.moments import milliseconds
from outburst.sensors.notices import Notice
from outburst.sensors.uploads import folder as finding
from outburst.sensors.uploads import following as reading
from outburst.sensors.uploads.records import read_upload
from outburst.simulation.uploads import write_upload_files
from outburst.workflows.watch import WatchOptions
from outburst.workflows.watch_folder import follow_folder, following, keep_uploads

START = datetime(2025, 3, 4, 8)
FACE = "2104运输巷迎头"


def at(step):
    return START + timedelta(seconds=30 * step)


def name_at(step):
    return f"5200_CDSS_{at(step):%Y%m%d%H%M%S}.txt"


def record(value, status=0, code="A1", kind="激光甲烷", location=FACE, unit="%CH4"):
    return f"{code};{kind};{location};{value};{unit};{status}"


def text_at(step, *records):
    return "~".join([f"5200;东山矿;{at(step)}", *(f"{each};{at(step)}" for each in records), "||"])


class Mine:
    """A monitoring system that writes to a folder, and a follower of it on a clock that the test moves."""

    def __init__(self, path):
        self.folder, self.workspace, self.now = path / "uploads", path / "workspace", START
        self.folder.mkdir()
        self.history = SensorHistory(self.workspace)

    def write(self, step, value, *others, name=None, cut=None, **fields):
        content = text_at(step, record(value, **fields), *others).encode("gbk")
        (self.folder / (name or name_at(step))).write_bytes(content[:cut])
        self.now = max(self.now, at(step))

    def follow(self, script=()):
        """The events, with a poll after each item of the script."""
        script, events = iter(script), []

        def sleep(_):
            if next(script, script) is script:
                raise KeyboardInterrupt

        with suppress(KeyboardInterrupt):
            clock = lambda: milliseconds(self.now)  # noqa: E731
            for item in follow_folder(self.folder, workspace=self.workspace, clock=clock, sleep=sleep):
                events += [item.to_json()] if isinstance(item, Notice) else []
        return events

    def pass_time(self, seconds):
        self.now += timedelta(seconds=seconds)

    def replay(self, **keywords):
        return outburst.watch(self.folder, **keywords).to_json()["events"]

    def standing(self, step, name="A1"):
        (standing,) = self.history.standings([name], at(step))
        return standing


@pytest.fixture
def mine(tmp_path):
    return Mine(tmp_path)


def kinds(events):
    return [each["cause"] if each["kind"] in ("question", "silent") else each["kind"] for each in events]


def test_one_upload_file_is_watched():
    (path,) = Path(__file__).with_name("mended").glob("*CDSS*")
    for source in (path, Upload(path.name, path.read_bytes())):
        (event,) = outburst.watch(source).to_json()["events"]
        assert (event["kind"], event["value"], event["time"]) == ("alarm", 1.32, "2025-03-04T08:06:00")


def test_a_live_run_equals_a_replay_and_an_export_across_a_restart(mine):
    values = np.r_[np.resize([0.3, 0.32, 0.31], 20), np.linspace(0.3, 1.6, 14), 1.2, 0.7, 0.4].round(2)
    live = mine.follow(mine.write(step, values[step]) for step in range(31))
    again = mine.follow(mine.write(step, values[step]) for step in range(31, len(values)))
    replay = mine.replay()
    assert "alarm" in kinds(each for each in again if each in live)
    assert live + [each for each in again if each not in live] == replay
    export = outburst.watch({"time": list(map(at, range(len(values)))), "迎头甲烷": values}).to_json()
    assert {"trend", "alarm", "power_cut", "alarm_end"} <= set(kinds(replay))
    unplaced = {"row": 0, "sensor": ""}
    assert [each | unplaced for each in replay] == [each | unplaced for each in export["events"]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    ("old", "new"),
    [("~", ";~\r\n"), (";", " ; "), ("-0", "/"), ("1.25", "１．２５"), ("1.25", "1,25"), (";", "；")],
)
def test_other_ways_of_writing_a_file_give_the_same_events(old, new, encoding):
    text = text_at(0, record(1.25))
    plain, other = (Upload(name_at(0), each.encode(encoding)) for each in (text, text.replace(old, new)))
    assert outburst.watch(other).to_json()["events"] == outburst.watch(plain).to_json()["events"] != []


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_file_cut_at_any_byte_gives_only_its_whole_records(encoding):
    content = text_at(0, record(1.25), record(0.5, code="A2")).encode(encoding)
    whole = read_upload(Upload(name_at(0), content)).records
    for cut in range(len(content)):
        file = read_upload(Upload(name_at(0), content[:cut]), abandoned=False)
        assert not file.finished and file.records == whole[: max(content[:cut].count(b"~") - 1, 0)]


def test_a_half_written_file_is_read_once_as_it_grows(mine):
    other = record(1.3, code="A2")
    events = mine.follow(mine.write(0, 1.2, other, cut=cut) for cut in (0, 40, 100, 130, -1, None))
    assert kinds(events) == ["alarm", "alarm"] and events == mine.replay()


def test_an_abandoned_files_last_words_raise_an_alarm_and_a_question(mine):
    mine.write(0, 1.25, cut=-30)
    events = mine.follow(mine.pass_time(31) for _ in range(2))
    assert {"alarm", "unread_file", "unread_record"} <= set(kinds(events))
    assert sorted(kinds(events)) == sorted(kinds(mine.replay()))


def test_late_files_raise_an_alarm_and_end_none(mine):
    def script():
        for step, value in [(10, 0.3), (2, 1.2), *((step, 0.2) for step in range(3, 9))]:
            yield mine.write(step, value)

    assert kinds(mine.follow(script())) == ["alarm"]
    assert (mine.standing(10).states, mine.standing(10).value) == (["alarm"], 0.3)
    assert mine.history.summaries("A1", at(0), at(10))["maximum"].to_list() == [1.2]
    assert kinds(mine.follow(mine.write(11, 0.3) for _ in range(1))) == ["alarm", "alarm_end"]


def test_a_late_alarm_still_stands_after_a_restart(mine):
    mine.follow(mine.write(step, value) for step, value in [(5, 1.2), (6, 0.3), (2, 1.3)])
    assert [(each["kind"], each["value"]) for each in mine.follow()] == [("alarm", 1.3)]


def test_a_repeated_file_changes_nothing_and_a_corrected_one_is_read(mine):
    def script():
        yield mine.write(0, 1.2)
        yield mine.write(1, 0.3)
        yield mine.write(0, 1.2, name=name_at(0).replace(".txt", " (2).txt"))
        yield os.utime(mine.folder / name_at(0), (1, 1))

    assert kinds(mine.follow(script())) == ["alarm", "alarm_end"] == kinds(mine.replay())
    assert kinds(mine.follow(mine.write(1, 1.35) for _ in range(1))) == ["alarm"]


def test_a_silent_empty_or_missing_folder_is_amber(mine):
    assert kinds(mine.follow(mine.pass_time(200) for _ in range(2))) == ["stopped"]
    assert mine.standing(0).warning == "amber"

    def script():
        for step in range(20, 24):
            yield mine.write(step, 0.3)
        yield mine.folder.rename(mine.folder.with_name("away"))
        yield mine.pass_time(100)

    assert kinds(mine.follow(script())) == ["stopped"]
    assert [mine.standing(step).warning for step in (26, 27)] == [None, "amber"]


def test_an_alarm_shows_at_once_when_the_writers_clock_is_ahead(mine):
    mine.write(6, 1.2)
    mine.now = at(0)
    mine.follow()
    assert mine.standing(0).warning == "red"
    assert mine.history.highest(at(-9), at(0)) == {f"A1 {FACE}": 1.2}


def test_a_file_from_the_far_future_makes_no_other_late(mine):
    def script():
        yield mine.write(0, 1.2)
        (mine.folder / name_at(10**7)).write_text(text_at(10**7, record(1.2)), encoding="utf-8")
        yield
        for step in range(1, 6):
            yield mine.write(step, 0.3)

    assert "alarm_end" in kinds(mine.follow(script()))
    assert (mine.standing(5).warning, mine.standing(5).value) == (None, 0.3)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ["alarm_end"]),
        *(({"status": status}, ["unreadable"]) for status in (4, 16, 32, 64, 128, 129, "")),
        ({"status": 8}, ["unreadable", "power_cut"]),
        ({"status": 256}, ["unreadable", "unknown_status"]),
        ({"status": 1}, ["unreadable", "reported_alarm"]),
        ({"unit": "mg"}, ["unreadable", "unknown_unit"]),
        ({"status": "0;1"}, ["unreadable", "unread_record"]),
    ],
)
def test_only_a_good_record_ends_an_alarm(mine, fields, expected):
    mine.write(0, 1.2)
    mine.write(1, 0.2, **fields)
    assert kinds(mine.replay()) == ["alarm", *expected]


def test_every_point_is_watched_named_or_asked_about(mine):
    others = [
        record(30, code="P", kind="管道甲烷"),
        record(1, code="D", kind="风门", unit=""),
        record(24, code="C", kind="一氧化碳", unit="ppm"),
        record(12000, code="M1", location="回风巷", unit="ppm"),
        record(1, code="X", kind="GJ4", unit=""),
    ]
    mine.write(0, 0.3, *others)
    assert kinds(mine.replay()) == ["alarm", "power_cut", "unknown_type"]
    assert kinds(mine.replay(map={"GJ4": "methane"}, column="X")) == ["alarm"]
    rules = 'format = 2\nedition = "1"\nsource = "m"\napproved_by = "c"\n[sensors]\nset_aside = ["GJ4", "M1"]'
    assert mine.replay(rules=Upload("mine.toml", rules.encode())) == []
    with pytest.raises(InputError, match="no column or sensor"):
        mine.replay(place={"A9": "intake"})


def test_since_leaves_out_earlier_files(mine):
    mine.write(0, 1.2)
    mine.write(2, 0.3)
    assert mine.replay(since=at(1)) == []
    with pytest.raises(InputError, match="no upload files"):
        mine.replay(since="2026-01-01")


def test_a_restart_opens_no_old_file_and_keeps_an_old_alarm(mine, monkeypatch):
    mine.write(0, 1.2)
    for step in range(120, 120 * 80, 120):
        mine.write(step, 0.2, status=128)
    mine.follow()
    opened, read_source = [], reading.read_source
    monkeypatch.setattr(
        reading, "read_source", lambda path, most: opened.append(path.name) or read_source(path, most)
    )
    mine.write(9600, 0.2, status=128)
    assert "alarm" in kinds(mine.follow())
    assert opened == [name_at(9600)] and mine.standing(9600).warning == "red"


def test_a_poll_looks_at_a_slice_and_still_finds_the_next_file_at_once(mine, monkeypatch):
    looked, entry_of = [], finding.entry_of
    monkeypatch.setattr(finding, "ENTRIES_A_POLL", 10)
    monkeypatch.setattr(finding, "entry_of", lambda path: looked.append(path) or entry_of(path))
    for step in range(1, 100):
        mine.write(step, 0.3)

    def script():
        looked.clear()
        yield mine.write(100, 1.2)
        assert len(looked) < 20 and mine.standing(100).warning == "red"
        mine.write(0, 1.6)
        yield from range(22)

    assert kinds(mine.follow(script()))[-2:] == ["alarm", "power_cut"]


def test_files_that_come_in_a_heap_are_read_in_order(mine, monkeypatch):
    monkeypatch.setattr(finding, "ENTRIES_A_POLL", 2)
    for step in range(10):
        mine.write(step, 0.3)
    heap = ([mine.write(step, 1.2 if step == 25 else 0.3) for step in range(10, 40)] for _ in range(1))
    assert mine.follow(heap) == mine.replay() != []


def test_a_standing_uses_nothing_that_arrived_after_it(mine):
    seen = {}

    def script():
        for step in range(125, 170):
            yield mine.write(step, round(0.3 + 0.005 * step, 3))
            seen[step] = mine.standing(step)
        yield mine.write(140, 1.9, name=name_at(140).replace(".txt", "b.txt"))

    mine.follow(script())
    assert {step: mine.standing(step) for step in range(125, 169)} == {
        step: seen[step] for step in range(125, 169)
    }
    assert seen[130].slope is None and seen[168].slope == pytest.approx(0.6)
    assert mine.standing(124).states == ["stopped"]


def test_summaries_are_the_maximum_and_mean_of_five_minutes(tmp_path):
    values = np.random.default_rng(0).uniform(0.1, 0.9, 150).round(2)
    write_upload_files(tmp_path, [at(step) for step in range(1, 151)], {("A1", FACE): values})
    keep_uploads(tmp_path, tmp_path / "workspace")
    history = SensorHistory(tmp_path / "workspace")
    frame = history.summaries(FACE, at(0), at(150))
    assert frame["time"].to_list() == [at(step) for step in range(10, 151, 10)]
    assert frame["maximum"].to_list() == values.reshape(-1, 10).max(axis=1).tolist()
    assert frame["mean"].to_list() == pytest.approx(values.reshape(-1, 10).mean(axis=1))
    assert history.standings()[0].sensor.simulated


def test_a_point_that_is_moved_takes_its_new_places_limits(mine):
    for step in range(10):
        mine.write(step, 0.6, location=FACE if step < 3 else "2105进风巷")
    mine.follow()
    assert (mine.standing(9).sensor.location, mine.standing(9).warning) == ("2105进风巷", "red")
    assert mine.standing(9, FACE).states == ["stopped"]


def test_a_workspace_has_one_follower_and_a_newer_or_damaged_file_is_refused(mine):
    with (
        following(mine.folder, WatchOptions(), workspace=mine.workspace),
        pytest.raises(InputError, match="Another"),
    ):
        mine.follow()
    with closing(sqlite3.connect(mine.workspace / "sensors.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer"):
        mine.follow()
    (mine.workspace / "sensors.sqlite").write_bytes(b"x" * 200)
    with pytest.raises(InputError, match="damaged"):
        mine.history.standings()
