"""Runs on a real local Ray, in a process of its own that can reach nothing outside."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil

import anypage
from anypage.core.files import cache_dir
from anypage.synthesis import Page
from tests.support.synthetic import METADATA, contents, html_of, paragraphs, pictures, rejections

ROOT = Path(__file__).parents[2]
QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_USAGE_DISABLED": "1",
    "RAY_DATA_USAGE_CLUSTER_METRICS_DISABLED": "1",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


def page(number, seed):
    if (report := os.environ.get("RAY_REPORT")) and number == 0:
        raylet = psutil.Process(os.getppid())
        home = Path(raylet.environ()["HOME"])
        family = raylet.parent().children(recursive=True)
        sockets = [s for process in family for s in process.net_connections("tcp")]
        facts = {
            "home": str(home),
            "config": (home / "ray_bootstrap_config.yaml").read_text(),
            "listening": sorted({s.laddr.ip for s in sockets if s.status == "LISTEN"}),
        }
        Path(report).write_text(json.dumps(facts))
    return Page(html_of(paragraphs(seed, 14 if number == 3 else 3) + pictures((60, 40))), METADATA)


def run_on_ray(folder):
    anypage.synth(10, folder, source=page, ray="local")


def test_ray_gives_the_same_rows_and_stays_on_this_machine(tmp_path):
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    shutil.copy(ROOT / "tests/support/ray_guard.py", tmp_path / "sitecustomize.py")
    environment = {
        **os.environ,
        **QUIET,
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),
        "ANYPAGE_CACHE": str(cache_dir("")),
        "PYTHONPATH": os.pathsep.join((str(tmp_path), str(ROOT), str(ROOT / "src"))),
        "REFUSED_LOG": str(tmp_path / "refused"),
        "RAY_REPORT": str(tmp_path / "report"),
    }
    script = "import sys, tests.synthesis.test_cluster as t; t.run_on_ray(sys.argv[1])"
    subprocess.run([sys.executable, "-c", script, tmp_path / "ray"], env=environment, check=True)
    anypage.synth(10, tmp_path / "local", source=page)
    assert contents(tmp_path / "ray") == contents(tmp_path / "local")
    assert rejections(tmp_path / "ray") == rejections(tmp_path / "local") != []
    assert not (tmp_path / "refused").exists()
    report = json.loads((tmp_path / "report").read_text())
    assert report["home"] != str(tmp_path)  # anypage made a private one of its own
    assert report["config"] == "{}"
    assert {address.removeprefix("::ffff:") for address in report["listening"]} == {"127.0.0.1"}
