import asyncio
import sys

import pytest

from anypage.browser import launching
from anypage.browser.locate import find_browser

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


@pytest.mark.parametrize(("can_start", "tries", "warnings"), [(True, 2, 0), (False, 4, 1)])
def test_the_sandbox_is_tried_first_and_its_absence_is_said_once(
    can_start, tries, warnings, tmp_path, monkeypatch, caplog
):
    log, stand_in = tmp_path / "log", tmp_path / "headless"
    refusal = "" if can_start else 'case "$*" in *--no-sandbox*) ;; *) exit 1 ;; esac'
    stand_in.write_text(
        f'#!/bin/sh\necho "$*" >>{log}\n{refusal}\nexec "{find_browser()}" --no-sandbox "$@"\n'
    )
    stand_in.chmod(0o755)
    monkeypatch.setenv("ANYPAGE_BROWSER", str(stand_in))
    monkeypatch.setenv("ANYPAGE_CACHE", str(tmp_path))
    monkeypatch.setattr(launching, "_is_root", lambda: False)

    async def launch_twice():
        for _ in range(2):
            (await launching.launch()).close()

    asyncio.run(launch_twice())
    commands = log.read_text().splitlines()
    assert len(commands) == tries and "--no-sandbox" not in commands[0]
    assert len([record for record in caplog.records if "sandbox" in record.message]) == warnings
