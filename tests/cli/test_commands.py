import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest
from folders import DATA
from serving import TREESTEP, serving

from treestep.app.query import SETTINGS

TENNIS = DATA / "play_tennis.csv"


def test_trace_prints_what_the_api_sends(cli, client, upload):
    printed = cli("trace", TENNIS, "--criterion", "gini", "--ignore", "Wind", "--ignore=Outlook").json()
    sent = client.get(f"/api/trace?table={upload(TENNIS)}&criterion=gini&ignore=Wind&ignore=Outlook").json()
    assert printed == sent
    assert printed["nodes"][0]["split"]["feature"] == "Humidity"


@pytest.mark.parametrize("command", ["trace", "serve"])
def test_every_setting_is_a_flag(cli, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    manual = cli(command, "--help").out
    assert [name for name in SETTINGS if name.replace("_", "-") not in manual] == []


def test_help_lists_the_commands(cli):
    run = cli("--help")
    assert run.code == 0
    assert all(name in run.out for name in ("serve", "trace", "inspect"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["trace", "missing.csv"], "missing.csv"),
        (["trace", TENNIS.parent], "Cannot read"),
        (["trace", "iris", "--max-depth", "deep"], "max_depth"),
        (["trace", "iris", "--maxdepth", "2"], "maxdepth"),
        (["trace", "iris", "--test-table", "missing.csv"], "missing.csv"),
        (["missing.csv"], "missing.csv"),
        (["iris", "--target", "Petals"], "Petals"),
        (["--algorithm", "c45", "--criterion", "gini"], "criterion"),
        (["--public-url", "example"], "--public-url"),
    ],
)
def test_bad_input_gets_a_message_and_a_failing_exit(cli, arguments, cause):
    run = cli(*arguments)
    assert (run.code != 0, run.out) == (True, "")
    assert cause in run.err


def test_a_file_wins_over_an_example_of_its_name(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("iris").write_bytes(TENNIS.read_bytes())
    assert cli("trace", "iris").json()["classes"] == ["No", "Yes"]


def test_control_characters_do_not_reach_the_terminal(cli):
    run = cli("trace", "gone\x1b[2J\x9b\u202e.csv")
    assert "gone\\u001b[2J\\u009b\\u202e.csv" in run.err


def test_output_is_utf8_whatever_the_code_page():
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([*TREESTEP, "trace", "ten_points"], env=environment)
    assert any("≤" in step["text"] for step in json.loads(printed.decode())["steps"])


def test_a_closed_pipe_is_no_error():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*TREESTEP, "trace", "moons"], **pipes) as process:
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()


def test_a_file_opens_with_its_settings_and_ctrl_c_stops_quietly():
    with serving(TENNIS, "--max-depth", 1, stderr=subprocess.PIPE) as running:
        address = urlsplit(running.link)
        assert (address.hostname, parse_qs(address.query)["max_depth"]) == ("127.0.0.1", ["1"])
        trace = httpx2.get(f"{running.url}api/trace?{address.query}", timeout=60, trust_env=False).json()
        assert trace["summary"]["leaves"] == 3
        running.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        assert "Traceback" not in running.process.stderr.read()
