import csv
import errno
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest

from outburst import files
from outburst.assessment.entries import assessment_json
from outburst.simulation import simulate_faces
from outburst.workflows.predict import predict

FACE = "face,K1,Smax\n一号面,0.6,3\n"
HOSTILE = (
    'face,K1,Smax,"=cmd|<script>alert(1)</script>"\n"=1+1",0.6,3,007\n<img src=x>\x1b[2J[bold],-,>3,@a\n'
)


def test_the_demo_is_marked_simulated_everywhere_and_keeps_a_filled_in_template(outburst, tmp_path):
    run = outburst("demo", "--out", tmp_path)
    assert run.status == 0 and "SIMULATED" in run.out
    written = sorted(tmp_path.iterdir())
    assert len(written) == 11 and all("simulated" in path.read_text(encoding="utf-8") for path in written)
    assert outburst("predict", tmp_path / "model.json", tmp_path / "new_faces.csv", "--json").json[
        "simulated"
    ]
    template = tmp_path / "new_faces.csv"
    template.write_bytes(own := template.read_bytes().replace(b"F401", b"Mine"))
    assert outburst("demo", "--out", tmp_path).status == 2
    assert template.read_bytes() == own


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("command", ["check", "predict", "explain"])
def test_a_report_is_offline_bilingual_and_never_says_safe(
    outburst, model_file, past_records, tmp_path, command, language
):
    inputs = [past_records] if command == "check" else [model_file, past_records]
    run = outburst(command, *inputs, "--report", tmp_path / "r.html", "--lang", language)
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert run.status == 0 and ("模拟数据" in run.out) == (language == "zh")
    assert f'id="{language}" checked' in page and "模拟数据" in page and "SIMULATED" in page
    assert not re.search(r'<script|(src|href)="(?!data:)', page)
    assert not re.search(r"\bsafe\b|安全", re.sub(r'"data:[^"]*"', "", page) + run.out, re.IGNORECASE)


def test_the_printed_sheet_has_dangerous_rows_first_and_lines_to_sign(outburst, sheet, tmp_path):
    outburst(
        "check", sheet("face,K1,Smax\ncalm,0.1,2\nopen,0.1,\nbad,0.7,2\n"), "--report", tmp_path / "r.html"
    )
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert page.index(">bad<") < page.index(">open<") < page.index(">calm<") < page.index("Chief engineer")


def test_users_text_stays_text(outburst, sheet, tmp_path):
    path = sheet(HOSTILE)
    run = outburst("check", path, "--out", tmp_path / "o.csv", "--report", tmp_path / "r.html")
    assert "\x1b" not in run.out and "[bold]" in run.out
    assert "<img" not in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert (tmp_path / "o.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "o.csv").open(encoding="utf-8-sig", newline="") as file:
        header, first, second = csv.reader(file)
    assert (
        header[3].startswith("'=")
        and first[:4] == ["'=1+1", "0.6", "3", "007"]
        and second[1:4] == ["-", ">3", "'@a"]
    )
    assert (
        dict(zip(header, first, strict=True)).items()
        >= {"verdict": "danger", "limit": "0.5", "margin": "-0.1"}.items()
    )
    outburst("check", path, "--out", tmp_path / "o.xlsx")
    cells = next(openpyxl.load_workbook(tmp_path / "o.xlsx").active.iter_rows(min_row=2))[:4]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("=1+1", "s"),
        (0.6, "n"),
        (3, "n"),
        ("007", "s"),
    ]


def test_a_result_column_never_replaces_the_users_own(outburst, sheet, tmp_path):
    outburst("check", sheet("K1,Smax,verdict\n0.6,3,mine\n"), "--out", tmp_path / "o.csv")
    with (tmp_path / "o.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["verdict"], row["outburst_verdict"]) == ("mine", "danger")


def test_the_cleaned_table_gives_the_same_verdicts(outburst, sheet, tmp_path):
    path = sheet(
        "煤矿台账\n\nΔh2(mmH2O),钻屑量(L/m),瓦斯压力(kPa)\n1,5.4,100\n1,>3,100\n1,2,x7\n1,2,740\n1,2,100\n"
    )
    outburst("inspect", path, "--out", tmp_path / "clean.csv")
    for each in (path, tmp_path / "clean.csv"):
        verdicts = [row["verdict"] for row in outburst("check", each, "--json").json["rows"]]
        assert verdicts == ["danger", "undetermined", "undetermined", "danger", "below_limits"]


@pytest.mark.parametrize(
    "content", ["", "K1,Smax\n", "P0,K1,Smax\n0.1,0.9,2\n", "gas pressure\n740\n", "\x00\x01\x02"]
)
def test_a_file_that_cannot_be_judged_is_refused_by_name(outburst, sheet, content):
    run = outburst("check", sheet(content), "--json")
    assert (run.status, run.out) == (2, "") and "sheet.csv" in run.err


def test_an_output_never_replaces_an_input(outburst, sheet, tmp_path):
    path = sheet(FACE)
    os.link(path, tmp_path / "link.csv")
    for option, out in (
        ("--out", path),
        ("--report", tmp_path / "x" / ".." / path.name),
        ("--out", tmp_path / "link.csv"),
    ):
        assert outburst("check", path, option, out).status == 2
    assert path.read_text(encoding="utf-8") == FACE


@pytest.mark.parametrize(
    ("owner", "step", "fault", "status"),
    [
        (os, "fsync", OSError(errno.ENOSPC, "No space left on device"), 2),
        (Path, "replace", PermissionError(errno.EACCES, "Permission denied"), 2),
        (os, "fsync", KeyboardInterrupt(), 130),
    ],
)
def test_a_failed_write_leaves_the_earlier_file(
    outburst, sheet, tmp_path, monkeypatch, owner, step, fault, status
):
    def fail(*arguments):
        raise fault

    path, earlier = sheet(FACE), sheet("earlier", "o.csv")
    monkeypatch.setattr(owner, step, fail)
    assert outburst("check", path, "--out", earlier).status == status
    assert earlier.read_text() == "earlier" and sorted(tmp_path.iterdir()) == [earlier, path]


@pytest.mark.parametrize(
    ("option", "name", "cause"),
    [
        ("--out", "other.csv", "must end in .json"),
        ("--report", "other.csv", "must end in .html"),
        ("--out", "other.csv/m.json", "access is denied"),
    ],
)
def test_a_wrong_destination_is_refused_before_any_work(outburst, past_records, sheet, option, name, cause):
    other = sheet(FACE, "other.csv")
    run = outburst("train", past_records, option, other.parent / name)
    assert run.status == 2 and cause in run.err and "Fitting" not in run.err
    assert other.read_text(encoding="utf-8") == FACE


def test_a_missing_file_is_named_in_chinese(outburst, tmp_path):
    assert "文件或文件夹不存在" in outburst("check", tmp_path / "none.csv", "--lang", "zh").err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_a_full_disk_behind_standard_output_is_no_traceback(sheet):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "outburst", "check", sheet(FACE), "--json"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (2, "The command could not finish: the disk is full.\n")


def test_ctrl_c_while_starting_is_quiet(outburst, monkeypatch):
    def interrupt(*arguments, **keywords):
        raise KeyboardInterrupt

    monkeypatch.delitem(sys.modules, "outburst.cli.app", raising=False)
    monkeypatch.setattr("click.version_option", interrupt)
    assert outburst("--help").status == 130


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(3 * 2**20)
    with pytest.raises(files.InputError, match="limit of 2 MB"):
        files.read_source(tmp_path / "big.json", 2)


def test_a_console_without_chinese_still_gets_the_verdict(sheet):
    command = [sys.executable, "-m", "outburst", "check", sheet(FACE)]
    run = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (run.returncode, run.stderr) == (0, b"") and b"Danger" in run.stdout


def test_the_help_follows_the_locale():
    run = subprocess.run(
        [sys.executable, "-m", "outburst", "--help"],
        capture_output=True,
        env=os.environ | {"LANGUAGE": "zh_CN", "PYTHONUTF8": "1"},
    )
    assert "不需要模型" in run.stdout.decode()


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("delay", [0.1, 1.0])
@pytest.mark.parametrize("job", ["train --method stacking", "compare --jobs 2 --report r.html"])
def test_ctrl_c_during_long_work_is_quiet_and_writes_nothing(past_records, tmp_path, job, delay):
    process = subprocess.Popen(
        [sys.executable, "-m", "outburst", *job.split(), past_records],
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stderr.readline().startswith(("Fitting", "Comparing"))
    time.sleep(delay)
    # A terminal sends it to the workers too.
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130 and not list(tmp_path.iterdir())


def test_a_long_table_gives_each_row_what_it_gets_alone(outburst, training, model_file, sheet, monkeypatch):
    path = sheet(simulate_faces(50, seed=1))
    whole = assessment_json(predict(training.model, path))
    monkeypatch.setattr("outburst.assessment.entries.ENTRIES_AT_ONCE", 7)
    monkeypatch.setattr("outburst.model.trained.ROWS_AT_ONCE", 9)
    parts = outburst("predict", model_file, path, "--json").json
    for name in ("prediction", "lower", "upper", "alarm_probability"):
        assert [row.pop(name) for row in parts["rows"]] == pytest.approx(
            [row.pop(name) for row in whole["rows"]]
        )
    for ours, theirs in zip(parts["rows"], whole["rows"], strict=True):
        assert ours.pop("if_outburst") == pytest.approx(theirs.pop("if_outburst"))
    assert parts == whole


def test_options_state_the_circumstances(outburst, sheet):
    def verdicts(*options):
        path = sheet("face,hole,gas pressure,gas content\nA,1,0.2,7\nA,2,0.2,3\n")
        return [row["verdict"] for row in outburst("check", path, "--json", *options).json["rows"]]

    assert verdicts() == ["undetermined"] * 2
    assert verdicts("--no-structural-zone") == ["below_limits"] * 2
    assert verdicts("--structural-zone", "--by-row") == ["danger", "below_limits"]
    assert verdicts("--no-structural-zone", "--precursors") == ["danger"] * 2


@pytest.mark.skipif(os.name == "nt", reason="sets a POSIX limit")
@pytest.mark.parametrize("name", ["o.csv", "o.xlsx"])
def test_a_disk_that_fills_midway_leaves_the_earlier_file(past_records, sheet, name):
    import resource

    earlier = sheet("earlier", name)
    run = subprocess.run(
        [sys.executable, "-m", "outburst", "check", past_records, "--out", earlier],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert run.returncode == 2 and run.stderr.startswith("Cannot write") and "Traceback" not in run.stderr
    assert earlier.read_text() == "earlier"


def test_a_mistyped_command_is_explained_in_chinese(outburst):
    run = outburst("check", "--lang", "zh")
    assert run.status == 2 and "命令输入有误" in run.err and "FILE" in run.err


def test_chinese_labels_and_minus_signs_are_text_in_the_charts(outburst, model_file, past_records, tmp_path):
    outburst("explain", model_file, past_records, "--row", 3, "--report", tmp_path / "r.html")
    labels = re.findall(r"<text [^>]*>([^<]*)</text>", (tmp_path / "r.html").read_text(encoding="utf-8"))
    assert any("瓦斯压力" in label for label in labels)
    assert any(re.fullmatch(r"−[\d.]+", label) for label in labels)
