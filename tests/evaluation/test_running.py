import csv
import json
import re

import pytest
from PIL import Image

import anypage
from anypage.cli.main import main
from anypage.core.errors import InputError, ModelError
from anypage.evaluation.cases import Selection, sample_cases
from tests.support.chat_server import ChatServer, Fail, prompt_text

NAMES = ("alder", "birch", "cedar")
MARKS = '{"layout": 8, "image": 6, "typography": 7, "content": 9, "innovation": 5}'


def page(name, gap=20, picture=""):
    return (
        "<html><head><style>*{margin:0}body{width:400px;height:300px;font:24px/30px Inter;"
        f"display:flex;flex-direction:column;gap:{gap}px}}</style></head><body>"
        f"<p>Walk to the {name}</p><p>Sunday at noon</p>{picture}<p>Bring boots</p></body></html>"
    )


@pytest.fixture
def cases(tmp_path):
    folder = tmp_path / "cases"
    folder.mkdir()
    picture = '<img src="https://picsum.photos/160/120" width="160" alt="A forest path">'
    lines = []
    for name in NAMES:
        (folder / f"{name}.html").write_text(page(name, picture=picture))
        entry = {"id": name, "category": "notice", "styles": ["calm"], "facts": [name, "Monday"]}
        lines.append(json.dumps(entry | {"brief": f"Poster: walk to the {name} <b>on Monday"}))
    (folder / "index.jsonl").write_text("\n".join(lines))
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def means(evaluation, system):
    return {name: found.mean for name, found in evaluation.systems[system].metrics.items()}


def answer(body):
    """A sound page, an overflowing one, and no page at all."""
    name = re.search("|".join(NAMES), prompt_text(body))[0]
    return {"alder": page(name), "birch": page(name, gap=130), "cedar": "Sorry, no."}[name]


def test_raw_and_fitted_are_shown_apart_and_a_failure_counts_against_both(cases, out):
    with ChatServer(answer) as server:
        evaluation = anypage.eval("make", cases, out, systems=[server.settings()])
    raw, fitted = means(evaluation, "scripted"), means(evaluation, "scripted fitted")
    assert len(server.requests) == 3
    assert (raw["sound"], fitted["sound"]) == pytest.approx((1 / 3, 2 / 3))
    assert raw["failed"] == fitted["failed"] == pytest.approx(1 / 3)
    assert raw["facts"] == pytest.approx(1 / 3)
    assert raw["height"] == pytest.approx((0 + 50 / 300 + 1) / 3)
    assert evaluation.systems["scripted"].metrics["overlap"].count == 2
    assert evaluation.systems["scripted"].faults["page-too-tall"] == pytest.approx(1 / 3)
    assert not {"layout", "intention", "block", "clip"} & raw.keys()

    report = (out / "report.html").read_text("utf-8")
    assert re.findall("<h3>(.*?)</h3>", report) == ["cedar", "birch", "alder"]
    assert "&lt;b&gt;on Monday" in report and not re.search('src="(?!data:)', report)
    rows = list(csv.DictReader((out / "cases.csv").read_text("utf-8").splitlines()))
    assert [row["sound"] for row in rows if row["system"] == "scripted"] == ["1.0", "0.0", ""]
    assert json.loads((out / "report.json").read_bytes())["format_version"] == 1


def test_a_failing_server_stops_the_run_and_nothing_is_asked_twice(cases, out):
    with ChatServer(answer, Fail(401), Fail(401), answer) as server:
        settings = server.settings(concurrency=1, fit=False)
        with pytest.raises(ModelError, match="401"):
            anypage.eval("make", cases, out, systems=[settings])
        assert not (out / "report.json").exists()
        first = anypage.eval("make", cases, out, systems=[settings])
        asked = len(server.requests)
        assert anypage.eval("make", cases, out, systems=[settings]) == first
    assert len(server.requests) == asked
    assert sum("alder" in prompt_text(body) for body in server.requests) == 1
    assert [bool(record.error) for record in first.records] == [False, False, True]


def test_a_judge_added_later_rates_the_stored_pages(cases, out):
    def rate(body):
        return '{"intention": 4}' if "Intention:" in prompt_text(body) else f"```json\n{MARKS}\n```"

    with ChatServer(answer) as model, ChatServer('{"layout": 11}', rate) as judge:
        systems = [model.settings(fit=False)]
        anypage.eval("make", cases, out, systems=systems)
        rated = anypage.eval("make", cases, out, systems=systems, judge=f"eye@{judge.url}")
    assert len(model.requests) == 3
    scores = means(rated, "scripted")
    assert (scores["layout"], scores["intention"]) == pytest.approx(((8 + 8 + 1) / 3, 3))
    design = [prompt_text(b) for b in judge.requests if "Intention:" not in prompt_text(b)]
    assert all(text.endswith("<image>") and "alder" not in text for text in design)


def test_a_judge_that_never_answers_leaves_its_scores_absent(cases, out):
    with ChatServer("Lovely.") as judge:
        found = anypage.eval(
            "compose", cases, out, systems=["reference"], judge=judge.settings(), sample=1
        )
    assert "layout" not in means(found, "reference") and means(found, "reference")["placed"] == 1


def test_a_folder_may_hold_html_a_picture_or_nothing(cases, out, tmp_path, capsys):
    theirs = tmp_path / "theirs"
    theirs.mkdir()
    (theirs / "alder.html").write_bytes((cases / "alder.html").read_text().encode("utf-16"))
    Image.new("RGB", (400, 300)).save(theirs / "birch.PNG", "PNG")
    line = ["eval", "derender", str(cases), "-o", str(out), "--system", f"folder:{theirs}"]
    assert main(line) == 0
    assert re.search(r"Block +\| 0.500 \(.*n=2\)", capsys.readouterr().out)
    (theirs / "cedar.html").write_text((cases / "cedar.html").read_text())
    assert main([*line, "--json"]) == 0
    metrics = json.loads(capsys.readouterr().out)["systems"]["theirs"]["metrics"]
    assert (metrics["block"]["mean"], metrics["failed"]["mean"]) == (1, 0)


def test_flat_boxes_are_scored_from_saved_inputs(cases, out, tmp_path):
    anypage.eval("compose", cases, out, systems=["reference"], save_inputs=True)
    given = json.loads((out / "inputs/alder.json").read_bytes())
    assert sorted(given["texts"]) == ["Bring boots", "Sunday at noon", "Walk to the alder"]
    assert Image.open(out / "inputs" / given["images"][0]).size == (160, 120)
    frame = {"left": 0, "top": 0, "width": 300, "height": 100}
    elements = [
        {"type": "text", "text": given["texts"][0], **frame},
        {"type": "image", "src": given["images"][0].split("/")[1], **frame},
    ]
    (tmp_path / "flat").mkdir()
    (tmp_path / "flat/alder.json").write_text(json.dumps({"elements": elements}))
    found = anypage.eval("compose", cases, out, systems=[f"LaDeCo=folder:{tmp_path / 'flat'}"])
    expected = {"overlap": 0.5, "alignment": 0, "height": 0, "placed": 0.5}
    assert {name: found.records[0].scores[name] for name in expected} == pytest.approx(expected)
    assert "sound" not in found.records[0].scores


def test_an_image_model_gets_the_papers_prompt_and_has_no_layout_metrics(cases, out, monkeypatch):
    import base64
    import io

    from tests.support.chat_server import Raw

    buffer = io.BytesIO()
    Image.new("RGB", (1536, 1024), "olive").save(buffer, "PNG")
    reply = Raw({"data": [{"b64_json": base64.b64encode(buffer.getvalue()).decode()}]})
    with ChatServer(reply) as painter:
        monkeypatch.setenv("ANYPAGE_IMAGE_BASE_URL", painter.url)
        found = anypage.eval("make", cases, out, systems=["flux=image:openai:flux"], sample=1)
    assert painter.requests[0]["prompt"].startswith("A flat, digital, single page notice document")
    assert means(found, "flux") == {"failed": 0}
    assert Image.open(next((out / "pages/flux").iterdir())).size == (400, 300)


@pytest.mark.parametrize("task", ["make", "compose"])
def test_the_composer_is_the_default_system(cases, out, task):
    scores = means(anypage.eval(task, cases, out, sample=1), "builtin")
    assert scores["sound"] == scores["placed" if task == "compose" else "facts"] == 1


def test_a_larger_sample_holds_the_smaller_one(tmp_path):
    for number in range(30):
        (tmp_path / f"{number}.html").write_text("<p>Hi</p>")

    def ids(count, seed=0):
        selection = Selection(task="derender", source=str(tmp_path), seed=seed)
        return {case.entry.id for case in sample_cases(selection, count)}

    assert ids(5) < ids(12) < ids(1000) and ids(5) != ids(5, seed=1)


def test_other_files_and_other_runs_are_never_overwritten(cases, out):
    with pytest.raises(InputError, match="holds other files"):
        anypage.eval("make", cases, cases, systems=["reference"])
    anypage.eval("make", cases, out, systems=["reference"], sample=1)
    with pytest.raises(InputError, match="seed was 0 and is now 1"):
        anypage.eval("make", cases, out, systems=["reference"], seed=1)
    with pytest.raises(InputError, match="other settings"):
        anypage.eval("make", cases, out, systems=["reference=builtin"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--system", "gpt"], "is not a system"),
        (["--system", "builtin", "--system", "builtin"], "tell two alike apart"),
        (["--system", "folder:."], "named after a case"),
        (["--sample", "0"], "at least 1"),
        (["--clip"], "scores derender"),
    ],
)
def test_bad_options_write_nothing(cases, out, capsys, options, message):
    assert main(["eval", "make", str(cases), "-o", str(out), *options]) == 2
    assert message in capsys.readouterr().err and not out.exists()


def test_one_key_is_not_sent_to_two_servers(cases, out, monkeypatch):
    monkeypatch.setenv("ANYPAGE_API_KEY", "for-one-only")
    with ChatServer("") as one, ChatServer("") as other, pytest.raises(InputError, match="several"):
        anypage.eval("make", cases, out, systems=[one.settings()], judge=other.settings())
    assert not one.requests and not other.requests


def test_a_datasets_split_gives_each_task_its_cases(tmp_path):
    from anypage.synthesis import Metadata, Page

    def source(number, seed):
        return Page(page(f"tree {number}"), Metadata(400, 300, intention="Invite walkers."))

    anypage.synth(4, tmp_path / "data", source=source)
    for task, perfect in (("make", "sound"), ("derender", "block"), ("compose", "placed")):
        found = anypage.eval(
            task, tmp_path / "data", tmp_path / task, systems=["reference"], split="train", sample=2
        )
        assert found.cases == 2 and means(found, "reference")[perfect] == 1
