import os

import anypage
from anypage.synthesis.local import process_count
from tests.support.synthetic import contents, plain_page


def test_a_machine_with_many_cores_and_little_memory_gets_few_processes(monkeypatch):
    monkeypatch.delenv("ANYPAGE_WORKERS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 2**21, "SC_PAGE_SIZE": 4096}.get)
    assert process_count() == 4
    monkeypatch.setenv("ANYPAGE_WORKERS", "16")
    assert process_count() == 8


def test_several_processes_write_the_same_rows_as_one(tmp_path, monkeypatch):
    for cores in ("2", "4"):
        monkeypatch.setenv("ANYPAGE_WORKERS", cores)
        anypage.synth(24, tmp_path / cores, source=plain_page)
    assert contents(tmp_path / "2") == contents(tmp_path / "4")
