import base64
import http.client
import io
import json
import os
import threading
import time
import zipfile
from urllib.parse import unquote

import httpx
import jsonschema
import pypdfium2
import pytest
from starlette.testclient import TestClient

import anypage
from anypage.core import limits
from anypage.server.app import create_app
from anypage.server.bodies import Engines
from tests.support.chat_server import ChatServer
from tests.support.pages import SAMPLES, page_html, picture_bytes
from tests.support.served import Served

OVERFLOWING = (SAMPLES / "traps/plain-overflow.html").read_text()
MENU = {
    "category": "menu",
    "title": "Crumb",
    "blocks": [{"role": "priced", "items": [{"title": "Lemon cake", "value": "$4"}]}],
}


def upload(data, name="upload"):
    return {"name": name, "data": base64.b64encode(data).decode()}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("workspace")) as served:
        yield served


@pytest.fixture(scope="module")
def api(server):
    with httpx.Client(base_url=server.url, timeout=120) as client:
        yield client


def test_every_page_command_is_described(api):
    commands = "make compose derender read check fit resize restyle revise export fill score"
    document = api.get("/openapi.json").json()
    assert set(document["paths"]) == {f"/v1/{c}" for c in f"{commands} catalog health".split()}
    assert document["components"]["securitySchemes"]["token"]["scheme"] == "bearer"


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("make", {"content": MENU}, 200),
        ("read", {"brief": "# Crumb\n\n- Lemon cake $4"}, 200),
        ("check", {"html": OVERFLOWING}, 200),
        ("catalog", None, 200),
        ("make", {"content": {"titel": "Crumb"}}, 400),
        ("make", {"content": MENU, "brief": "Both"}, 422),
    ],
)
def test_replies_are_as_the_document_says(api, path, body, status):
    document, method = api.get("/openapi.json").json(), "post" if body else "get"
    reply = api.request(method, f"/v1/{path}", json=body)
    assert reply.status_code == status
    operation = document["paths"][f"/v1/{path}"][method]
    described = [(reply.json(), operation["responses"][str(status)])]
    described += [(body, operation["requestBody"])] if body and status == 200 else []
    for value, part in described:
        schema = part["content"]["application/json"]["schema"]
        jsonschema.validate(value, schema | {"components": document["components"]})


def test_content_goes_in_and_comes_back_through_word_and_another_style(api):
    made = api.post("/v1/make", json={"content": MENU, "size": ["a5", "square"]}).json()["pages"]
    assert [page["width"] for page in made] == [874, 1080]
    html = api.post("/v1/restyle", json={"html": made[0]["html"], "styles": ["retro"]}).json()
    html = html["pages"][0]["html"]
    content = api.post("/v1/read", json={"file": upload(html.encode(), "a.html")}).json()["content"]
    assert content["blocks"][0]["items"] == [{"id": "i1", "title": "Lemon cake", "value": "$4"}]
    word = api.post("/v1/export", json={"html": html, "format": "docx"}).content
    (page,) = api.post("/v1/make", json={"file": upload(word), "like": html}).json()["pages"]
    assert "Lemon cake" in page["html"]
    assert (page["provenance"]["style"], page["width"]) == ("retro", 874)


def test_a_printer_gets_bleed_and_a_deck_speaks_only_of_fonts_that_it_brings(api):
    body = {"html": [page_html("<p>One</p>"), page_html("<p>Two</p>")]}
    pdf = api.post("/v1/export", json={**body, "format": "pdf", "bleed": "3mm"}).content
    first, _ = pypdfium2.PdfDocument(pdf)
    assert first.get_trimbox()[0] - first.get_bleedbox()[0] == pytest.approx(8.5, abs=0.1)
    alone = api.post("/v1/export", json={**body, "format": "pptx"})
    assert "folder" not in alone.headers["x-anypage-notes"]
    both = api.post("/v1/export", json={**body, "format": "pptx", "fonts": True})
    assert zipfile.ZipFile(io.BytesIO(both.content)).namelist()[1].startswith("page-fonts/")


def test_make_gives_the_page_that_python_gives(api):
    brief = "Poster for the Lantern Walk, 5 November at Mill Green"
    (page,) = api.post("/v1/make", json={"brief": brief, "seed": 3}).json()["pages"]
    assert page["sound"]
    assert page["html"] == anypage.make(brief, seed=3).html


def test_compose_takes_uploads_and_zips_variants(api):
    body = {"texts": ["Open day", "Sunday"], "images": [upload(picture_bytes())], "size": "600x600"}
    reply = api.post("/v1/compose", json={**body, "variants": 2, "format": "png"})
    assert zipfile.ZipFile(io.BytesIO(reply.content)).namelist() == ["page-1.png", "page-2.png"]


def test_check_finds_what_fit_then_repairs(api):
    assert not api.post("/v1/check", json={"html": [OVERFLOWING]}).json()["sound"]
    assert api.post("/v1/score", json={"html": OVERFLOWING}).json()["height"] > 0.3
    reply = api.post("/v1/fit", json={"html": OVERFLOWING, "format": "pdf"})
    assert (reply.headers["x-anypage-sound"], reply.content[:5]) == ("true", b"%PDF-")
    resized = api.post("/v1/resize", json={"html": OVERFLOWING, "size": "a5"}).json()
    assert (resized["sound"], resized["pages"][0]["width"]) == (True, 874)


def test_derender_gives_live_text(api):
    pdf = anypage.check(page_html("<p>Harbour lights</p>")).to_bytes("pdf")
    (page,) = api.post("/v1/derender", json={"file": upload(pdf)}).json()["pages"]
    assert "Harbour lights" in page["html"]


def test_fill_gives_a_page_for_each_row(api):
    body = {"html": page_html("<p>{{name}}</p>"), "sheet": upload(b"name\nAda\nBo\n", "a.csv")}
    assert len(pypdfium2.PdfDocument(api.post("/v1/fill", json=body).content)) == 2
    each = api.post("/v1/fill", json={**body, "name": "{name}", "format": "png"})
    assert zipfile.ZipFile(io.BytesIO(each.content)).namelist() == ["Ada.png", "Bo.png"]
    assert api.post("/v1/fill", json={**body, "name": "../{name}"}).status_code == 400
    rows = upload("name,seat\nŁucja,1\n,2\n".encode("cp1250"), "a.csv")
    reply = api.post("/v1/fill", json={**body, "sheet": rows, "encoding": "cp1250"})
    assert "Łucja" in pypdfium2.PdfDocument(reply.content)[0].get_textpage().get_text_range()
    assert "row 3" in unquote(reply.headers["x-anypage-notes"])


def test_a_request_cannot_name_a_file_or_a_model(api, tmp_path):
    decoy = tmp_path / "decoy.png"
    decoy.write_bytes(picture_bytes())
    for path, body in (
        ("export", {"html": str(SAMPLES / "traps/clean.html")}),
        ("make", {"brief": "Hi", "images": [str(decoy)]}),
        ("make", {"brief": f"# Hi\n\n![]({decoy})"}),
        ("make", {"brief": "Hi", "brand": {"logo": str(decoy)}}),
        ("make", {"brief": "Hi", "base_url": "http://127.0.0.1:1", "model": "any"}),
        ("make", {"brief": "Hi", "design": str(SAMPLES / "traps/clean.html")}),
        ("make", {"brief": "Hi", "like": str(SAMPLES / "traps/clean.html")}),
        ("make", {"content": {"figures": [{"image": str(decoy)}]}}),
        ("revise", {"html": "<p>Hi", "instruction": "louder"}),
    ):
        assert api.post(f"/v1/{path}", json=body).status_code in (400, 422), body
    (page,) = api.post("/v1/export", json={"html": page_html(f'<img src="{decoy}">')}).json()[
        "pages"
    ]
    assert "picture-missing" in [fault["code"] for fault in page["faults"]]
    body = {"html": page_html('<p>Hi</p><img src="{{photo}}">'), "format": "html"}
    sheet = upload(f"photo\n{decoy}\n".encode(), "a.csv")
    assert b"image/png" not in api.post("/v1/fill", json={**body, "sheet": sheet}).content


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Origin": "https://example.com"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(api, headers):
    assert api.get("/v1/catalog", headers=headers).status_code == 403


def test_an_oversized_upload_is_refused_unread(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)
    connection.request("POST", "/v1/check", b"{", {"Content-Length": limits.MAX_REQUEST_BYTES + 1})
    reply = connection.getresponse()
    assert (reply.status, list(json.load(reply))) == (413, ["error"])


def test_another_address_needs_a_token(tmp_path, monkeypatch):
    monkeypatch.delenv("ANYPAGE_TOKEN", raising=False)
    with pytest.raises(anypage.InputError, match="ANYPAGE_TOKEN"):
        anypage.serve(host="0.0.0.0", workspace=tmp_path)
    client = TestClient(create_app(tmp_path, Engines(), "sesame"))
    assert client.get("/v1/catalog").status_code == 401
    assert client.get("/v1/catalog", headers={"Authorization": "Bearer other"}).status_code == 401
    assert client.get("/v1/catalog", headers={"Authorization": "Bearer sesame"}).status_code == 200
    assert client.get("/?token=sesame").status_code == 200
    assert client.get("/studio/pages").status_code == 200


def wait_for_jobs(url, count):
    for _ in range(300):
        if httpx.get(f"{url}/v1/health").json()["jobs"] == count:
            return
        time.sleep(0.1)
    pytest.fail(f"the server never had {count} jobs")


def test_the_queue_is_bounded_and_departed_clients_cost_nothing(tmp_path):
    release = threading.Event()

    def slow_model(_):
        release.wait(60)
        return page_html("<p>Hi</p>")

    body = {"html": page_html("<p>Hi</p>"), "instruction": "keep it"}
    env = {**os.environ, "ANYPAGE_WORKERS": "1"}
    with ChatServer(slow_model) as model, Served(tmp_path, *model.flags, env=env) as served:
        clients = [
            http.client.HTTPConnection("127.0.0.1", served.port) for _ in range(limits.MAX_QUEUE)
        ]
        for client in clients:
            client.request(
                "POST", "/v1/revise", json.dumps(body), {"Content-Type": "application/json"}
            )
        wait_for_jobs(served.url, limits.MAX_QUEUE)
        assert httpx.post(f"{served.url}/v1/check", json={"html": "<p>"}).status_code == 429
        for client in clients:
            client.close()
        time.sleep(1)
        release.set()
        wait_for_jobs(served.url, 0)
        assert len(model.requests) <= 2  # those that were already running


def test_wishes_and_a_letterhead_reach_the_page(api):
    brand = {"name": "Oak Hall", "contacts": {"phone": "555 0100"}}
    invoice = {"category": "invoice", "title": "Invoice 7"}
    made = api.post("/v1/make", json={"content": invoice, "brand": brand, "wish": "low ink"})
    html = made.json()["pages"][0]["html"]
    again = api.post("/v1/restyle", json={"html": html, "wish": "large print"})
    content = anypage.read(again.json()["pages"][0]["html"]).content
    assert content.brand == "Oak Hall" and content.wishes.devices == ("low-ink", "large-type")
