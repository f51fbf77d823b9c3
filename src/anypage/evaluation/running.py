"""Running systems on a sample of cases, and writing the reports."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

import msgspec
from msgspec.structs import replace

from anypage.browser import measure_each, warm_up
from anypage.core.errors import InputError
from anypage.core.files import StrPath, write_all, write_atomically
from anypage.core.layout import Layout
from anypage.core.progress import track
from anypage.core.requests import Task
from anypage.evaluation.assessing import Assessor, thumbnail
from anypage.evaluation.cases import Case, Selection, sample_cases
from anypage.evaluation.inputs import input_files
from anypage.evaluation.lineup import SystemSpec, guard_key, line_up, model_at
from anypage.evaluation.model_systems import Model
from anypage.evaluation.outputs import Output, read_output
from anypage.evaluation.report import html_report
from anypage.evaluation.scoring import require_matching
from anypage.evaluation.store import Record, Store
from anypage.evaluation.summary import Evaluation, summarise
from anypage.evaluation.systems import Folder, System
from anypage.evaluation.tables import cases_csv, markdown_table, summary_csv
from anypage.evaluation.threads import in_threads
from anypage.exporters.html import to_html
from anypage.models import ModelSettings, open_model

_LEAST_BATCH = 8
# A batch waits for its slowest reply, so it holds several for each request in flight.
_BATCH_PER_REQUEST = 4
_SUFFIXES = {"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp"}


def evaluate(
    task: Task,
    cases: StrPath,
    out: StrPath,
    *,
    systems: Iterable[SystemSpec] = ("builtin",),
    judge: str | ModelSettings | None = None,
    clip: str | None = None,
    sample: int = 1000,
    seed: int = 0,
    split: str = "test",
    photos: StrPath | None = None,
    ordered: bool = False,
    image_source: str | None = None,
    save_inputs: bool = False,
) -> Evaluation:
    """Compare systems on a seeded sample of a folder of pages or of a dataset's split.

    Pages, scores and reports go to the folder `out`. Calling again goes on where a run stopped,
    and a new `judge` or `clip` scores the stored pages without generating them again.
    """
    _check(task, clip, photos)
    warm_up(2)
    selection = Selection(
        task=task,
        source=_absolute(cases),
        split=split,
        seed=seed,
        photos=_absolute(photos) if photos else None,
        ordered=ordered,
    )
    waiting = sample_cases(selection, sample)
    briefs = {c.entry.id: c.entry.request_text if task == "make" else "" for c in waiting}
    lineup = line_up(systems, task, image_source, lambda name, case: _stored(store, name, case))
    for system in lineup:
        if isinstance(system, Folder) and not any(map(system.outputs.files, waiting)):
            raise InputError(
                f"No file of {system.name} is named after a case; name them as in "
                f"{waiting[0].entry.id}.html, .png or .json."
            )
    settings = model_at(judge, temperature=0) if isinstance(judge, str) else judge
    guard_key(lineup, settings)
    assessor = _assessor(settings, clip)
    store = Store(Path(out), selection, {system.name: system.identity for system in lineup})
    in_flight = [system.settings.concurrency for system in lineup if isinstance(system, Model)]
    size = max([_LEAST_BATCH, *(_BATCH_PER_REQUEST * count for count in in_flight)])
    run = _Run(store, lineup, assessor, save_inputs)
    records = list(track(run.records(waiting, size), "pages", len(briefs) * len(lineup)))
    evaluation = Evaluation(
        selection=selection,
        cases=len(briefs),
        judge=settings.model if settings else None,
        systems=summarise(records, seed),
        records=records,
    )
    reports = {
        "report.json": msgspec.json.format(msgspec.json.encode(evaluation)),
        "report.csv": summary_csv(evaluation),
        "cases.csv": cases_csv(evaluation),
        "report.md": f"{markdown_table(evaluation)}\n".encode(),
        "report.html": html_report(evaluation, store, briefs).encode(),
    }
    write_all({store.folder / name: data for name, data in reports.items()})
    return evaluation


def _check(task: Task, clip: str | None, photos: StrPath | None) -> None:
    if task not in get_args(Task):
        raise InputError(f"{task!r} is not a task; choose from {', '.join(get_args(Task))}.")
    if task == "derender":
        require_matching()
    elif clip:
        raise InputError(f"An image encoder scores derender, not {task}; leave --clip out.")
    if photos and not Path(photos).is_dir():
        raise InputError(f"{photos} is not a folder; give --photos a folder of pictures.")


def _absolute(location: StrPath) -> str:
    return os.fspath(location) if "://" in os.fspath(location) else str(Path(location).resolve())


def _assessor(judge: ModelSettings | None, clip: str | None) -> Assessor:
    chat = open_model(judge) if judge else None
    if not clip:
        return Assessor(chat, None)
    from anypage.evaluation.encoder import Encoder

    return Assessor(chat, Encoder(clip))


def _stored(store: Store, system: str, case: Case) -> Output:
    """What a system generated for a case, read back from the store."""
    record = store.record(system, case.entry.id)
    if record and record.error:
        return Output(error=record.error)
    paths = (store.page_path(system, case.entry.id, s) for s in (".html", *_SUFFIXES.values()))
    return read_output({path.suffix: path for path in paths if path.exists()}, case)


class _Run:
    """Does what the store lacks. A page is stored before it is scored, so is paid for once."""

    def __init__(
        self, store: Store, systems: Sequence[System], assessor: Assessor, save_inputs: bool
    ) -> None:
        self._store, self._systems, self._assessor = store, systems, assessor
        self._save_inputs = save_inputs

    def records(self, waiting: list[Case], batch_size: int) -> Iterator[Record]:
        """Every system's record for each case. `waiting` empties, so that memory stays flat."""
        while batch := waiting[:batch_size]:
            del waiting[:batch_size]
            list(in_threads(self._describe, batch))
            for system in self._systems:
                yield from self._records_of(system, batch)

    def _describe(self, case: Case) -> None:
        if not (path := self._store.reference_path(case.digest)).exists():
            write_atomically(path, thumbnail(case.reference))
        if self._save_inputs:
            write_all(input_files(case, self._store.folder / "inputs"))

    def _records_of(self, system: System, cases: Sequence[Case]) -> list[Record]:
        records: dict[Case, Record] = {}
        outputs: dict[Case, Output] = {}
        unmade: list[Case] = []
        for case in cases:
            made = case.digest, system.revision(case)
            record = self._store.record(system.name, case.entry.id)
            current = record if record and (record.digest, record.revision) == made else None
            records[case] = current or Record(system.name, case.entry.id, *made)
            if current and current.scored == self._assessor.identity:
                continue
            kept = _stored(self._store, system.name, case) if current and system.generates else None
            # A stored page that has since been deleted is made again, not counted as a failure.
            if kept and kept.error == records[case].error:
                outputs[case] = kept
            else:
                unmade.append(case)
        for case, output in zip(unmade, system.produce(unmade) if unmade else (), strict=True):
            outputs[case] = output
            if system.generates:
                self._keep(records[case], output)
        for item in self._assessor.assess(list(outputs), list(outputs.values())):
            record = records[item.case] = replace(
                records[item.case],
                scored=self._assessor.identity,
                error=item.error,
                scores=item.scores,
                faults=item.faults,
            )
            if item.thumbnail:
                write_atomically(
                    self._store.thumbnail_path(system.name, record.case), item.thumbnail
                )
            self._store.keep(record)
        return list(records.values())

    def _keep(self, record: Record, output: Output) -> None:
        if output.picture:
            path = self._store.page_path(record.system, record.case, _SUFFIXES[output.picture.mime])
            write_atomically(path, output.picture.data)
        elif page := output.page:
            layout = next(measure_each([page]))
            html = to_html(page, layout) if isinstance(layout, Layout) else page.html
            path = self._store.page_path(record.system, record.case, ".html")
            write_atomically(path, html.encode())
        self._store.keep(replace(record, error=output.error))
