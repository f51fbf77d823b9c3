import os

from anypage.synthesis.local import process_count


def test_a_machine_with_many_cores_and_little_memory_gets_few_processes(monkeypatch):
    monkeypatch.delenv("ANYPAGE_WORKERS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 2**21, "SC_PAGE_SIZE": 4096}.get)
    assert process_count() == 4
    monkeypatch.setenv("ANYPAGE_WORKERS", "16")
    assert process_count() == 8
