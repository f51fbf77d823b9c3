import base64
import io
import random
import threading

import pytest
from PIL import Image

from anypage.core.errors import InputError, ModelError
from anypage.core.pictures import encode_image, read_picture
from anypage.models import AnswerError, Message, ModelSettings, NoVisionError, open_model
from tests.support.chat_server import ChatServer, Fail, Raw, Say, prompt_text

HELLO = [Message("user", ("hello",))]


def ask(server, conversation=HELLO, **changes):
    return open_model(server.settings(**changes)).complete([conversation])[0]


def picture(kind, size):
    buffer = io.BytesIO()
    Image.new("RGB", size, "teal").save(buffer, kind)
    return read_picture(buffer.getvalue())


def test_a_reply_has_its_text_counts_and_ending():
    with ChatServer(Say("twelve chars", finish="length", prompt_tokens=7)) as server:
        reply = ask(server)
    assert (reply.text, reply.prompt_tokens, reply.completion_tokens) == ("twelve chars", 7, 3)
    assert reply.cut_off


@pytest.mark.parametrize(
    ("step", "text"),
    [
        (Say("answer", extra={"reasoning": "hmm"}), "answer"),
        (Say(None, extra={"reasoning_content": "<html></html>"}), ""),
        (Say([{"type": "thinking"}, {"type": "text", "text": "answer"}]), "answer"),
        (Raw({"choices": [{"message": {"content": "answer"}}], "usage": None}), "answer"),
    ],
)
def test_only_the_answer_is_read(step, text):
    with ChatServer(step) as server:
        assert ask(server).text == text


def test_the_cap_is_renamed_for_a_server_that_refuses_max_tokens():
    refusal = Fail(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    with ChatServer(lambda body: refusal if "max_tokens" in body else "ok") as server:
        chat = open_model(server.settings(max_tokens=99))
        assert [chat.complete([HELLO])[0].text for _ in range(2)] == ["ok", "ok"]
    assert [body.get("max_completion_tokens") for body in server.requests] == [None, 99, 99]


@pytest.mark.parametrize(
    "reason",
    [
        "This model's maximum context length is 4096 tokens. However, you requested 17000 tokens",
        "'max_tokens' or 'max_completion_tokens' is too large: 16384.",
        "max_tokens is too large: 16384. This model supports at most 4096 completion tokens",
    ],
)
def test_a_cap_that_exceeds_the_context_is_dropped(reason):
    def step(body):
        return Fail(400, reason) if {"max_tokens", "max_completion_tokens"} & set(body) else "ok"

    with ChatServer(step) as server:
        assert ask(server).text == "ok"
    assert len(server.requests) == 2


def test_a_prompt_that_exceeds_the_context_says_so():
    with (
        ChatServer(Fail(400, "maximum context length is 4096")) as server,
        pytest.raises(AnswerError, match=r"too long.*context"),
    ):
        ask(server)


@pytest.mark.parametrize("option", ["temperature", "seed", "response_format"])
def test_a_refused_option_is_left_out(option):
    with ChatServer(lambda b: Fail(400, f"unknown field {option}") if option in b else "ok") as s:
        chat = open_model(s.settings(temperature=0.2))
        assert chat.complete([HELLO], json=True)[0].text == "ok"
    assert option in s.requests[0]


def test_a_busy_server_is_tried_again():
    with ChatServer(Fail(503), Fail(429), "ok") as server:
        assert ask(server).text == "ok"


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Fail(401, "bad key"), "401: bad key; set ANYPAGE_API_KEY"),
        (Fail(404, "no such model"), "no such model; check the model's name"),
        (Fail(500, "out of memory"), "500: out of memory"),
        (Raw(b"<html>Sign in</html>"), "did not answer as an OpenAI-compatible server"),
        (Raw({"choices": []}), "did not answer as"),
        (Raw({"error": {"message": "upstream is down"}}), "upstream is down"),
        (Say(None, extra={"refusal": "I cannot help"}), "declined"),
    ],
)
def test_a_failure_names_its_cause(step, cause):
    with ChatServer(step) as server, pytest.raises(ModelError, match=cause):
        ask(server)


def test_a_server_that_has_stopped_is_reported(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    with ChatServer("ok") as server:
        pass
    with pytest.raises(ModelError, match=r"Cannot reach http://127\.0\.0\.1"):
        ask(server)


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    done = threading.Event()
    with ChatServer(lambda _: done.wait() and "late") as server:
        with pytest.raises(ModelError, match="--timeout"):
            ask(server, timeout_s=0.05)
        done.set()


def test_a_batch_is_in_flight_at_once_and_keeps_its_order():
    together = threading.Barrier(4, timeout=30)

    def step(body):
        together.wait()
        return Fail(400) if prompt_text(body) == "2" else prompt_text(body)

    with ChatServer(step) as server:
        batch = [[Message("user", (str(n),))] for n in range(4)]
        first, second, third, fourth = open_model(server.settings()).complete_each(batch)
    assert [first.text, second.text, fourth.text] == ["0", "1", "3"]
    assert isinstance(third, ModelError)
    assert {body["seed"] for body in server.requests} == {0, 1, 2, 3}
    assert not any("n" in body for body in server.requests)


def test_pictures_go_as_png_or_jpeg_of_a_sane_size():
    parts = "a", picture("WEBP", (40, 30)), "b", picture("PNG", (3000, 300))
    with ChatServer("ok") as server:
        ask(server, [Message("user", parts)])
    assert prompt_text(server.requests[0]) == "a<image>b<image>"
    urls = [part["image_url"]["url"] for part in server.requests[0]["messages"][0]["content"][1::2]]
    sent = [Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))) for url in urls]
    assert [(image.format, image.width) for image in sent] == [("JPEG", 40), ("PNG", 2048)]


def test_a_model_that_cannot_see_says_so():
    with (
        ChatServer(Fail(400, "this model does not support image input")) as server,
        pytest.raises(NoVisionError),
    ):
        ask(server, [Message("user", (picture("PNG", (8, 8)),))])


def test_the_key_is_sent_and_never_repeated(monkeypatch):
    monkeypatch.setenv("ANYPAGE_API_KEY", "made-up-secret")
    with (
        ChatServer(Fail(401, "Incorrect key: made-up-secret")) as server,
        pytest.raises(ModelError) as caught,
    ):
        ask(server)
    assert server.headers[0]["Authorization"] == "Bearer made-up-secret"
    assert "made-up-secret" not in str(caught.value)
    assert caught.value.__cause__ is None


def test_a_password_in_the_address_is_never_repeated():
    with (
        ChatServer(Fail(403, "no entry for hunter2")) as server,
        pytest.raises(ModelError) as caught,
    ):
        open_model(ModelSettings("m", server.url.replace("//", "//me:hunter2@"))).complete([HELLO])
    assert "hunter2" not in str(caught.value)


def test_a_key_for_openai_does_not_go_to_another_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-secret")
    monkeypatch.setenv("OPENAI_ORG_ID", "made-up-secret")
    with ChatServer("ok") as server:
        ask(server)
    assert "made-up-secret" not in str(server.headers[0])


@pytest.mark.parametrize("spelling", ["Authorization", "authorization"])
def test_openai_s_own_headers_go_only_to_its_own_server(monkeypatch, spelling):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"{spelling}: Bearer made-up\nX-Api-Key: made-up")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "made-up")
    with ChatServer("ok") as home, ChatServer("ok") as other:
        monkeypatch.setenv("OPENAI_BASE_URL", home.url)
        ask(home), ask(other)
    assert home.headers[0]["X-Api-Key"] == "made-up"
    assert "made-up" not in str(other.headers[0])


def test_our_key_does_not_go_to_the_default_server(monkeypatch):
    monkeypatch.setenv("ANYPAGE_API_KEY", "made-up-secret")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with pytest.raises(InputError, match="goes only to a server named by --base-url"):
        open_model(ModelSettings("m"))
    with ChatServer("ok") as default:
        monkeypatch.setenv("OPENAI_BASE_URL", default.url)
        open_model(ModelSettings("m")).complete([HELLO])
    assert "made-up-secret" not in str(default.headers[0])


def test_a_key_stays_with_the_server_that_was_set_beside_it(monkeypatch):
    monkeypatch.setenv("ANYPAGE_API_KEY", "made-up-secret")
    with ChatServer("ok") as own, ChatServer(Fail(401)) as other:
        monkeypatch.setenv("ANYPAGE_BASE_URL", own.url)
        ask(own)
        with pytest.raises(ModelError, match="belongs to the server in ANYPAGE_BASE_URL"):
            ask(other)
    assert ["made-up-secret" in str(s.headers[0]) for s in (own, other)] == [True, False]


def test_a_redirect_is_not_followed():
    with (
        ChatServer("ok") as elsewhere,
        ChatServer(Raw({}, 307, f"{elsewhere.url}/chat/completions")) as server,
        pytest.raises(ModelError, match="redirects are not followed"),
    ):
        ask(server)
    assert not elsewhere.requests


def per_minute(body):
    asked = 1500 + body.get("max_tokens", 32768)
    reason = f"Request too large on tokens per minute (TPM): Limit 8000, Requested {asked}"
    return Fail(413, reason) if asked > 8000 else "ok"


def short_of_credit(body):
    asked = body.get("max_tokens", 65536)
    reason = f"Use fewer max_tokens. You requested up to {asked} tokens, but can only afford 6500."
    return Fail(402, reason) if asked > 6500 else "ok"


@pytest.mark.parametrize("step", [per_minute, short_of_credit])
def test_the_cap_is_lowered_to_what_an_account_allows(step):
    with ChatServer(step) as server:
        assert ask(server).text == "ok"
    assert [body["max_tokens"] for body in server.requests] == [16384, 5850]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Fail(402, "You can only afford 12"), "add credit"),
        (Raw({"error": {"code": 429, "message": "slow down"}}), "429: slow down; wait"),
        (Raw({"choices": [{"error": {"code": 502, "message": "gone"}}]}), "502: gone"),
        (Say("<html>half a pa", finish="error"), "broke off"),
    ],
)
def test_an_error_is_one_whatever_the_status(step, cause):
    with ChatServer(step) as server, pytest.raises(ModelError, match=cause):
        ask(server)


@pytest.mark.parametrize(
    ("request_text", "counted"), [("Soup 4.50, tea 2. " * 600, 2500), ("wonderful " * 4200, 4096)]
)
def test_a_reply_to_a_trimmed_prompt_is_not_used(request_text, counted):
    with ChatServer(Say("ok", prompt_tokens=counted), "ok") as server:
        with pytest.raises(AnswerError, match="OLLAMA_CONTEXT_LENGTH"):
            ask(server, [Message("user", (request_text,))])
        assert ask(server, [Message("user", (request_text,))]).text == "ok"


def test_earlier_turns_may_be_dropped():
    turns = [Message("assistant", ("word " * 5000,)), Message("user", ("word " * 1100,))]
    with ChatServer(Say("ok", prompt_tokens=1150)) as server:
        assert ask(server, turns).text == "ok"


def test_a_heavy_picture_goes_as_a_jpeg_that_every_server_takes():
    grain = Image.frombytes("RGB", (1500, 1500), random.Random(0).randbytes(3 * 1500 * 1500))
    with ChatServer("ok") as server:
        ask(server, [Message("user", (encode_image(grain),))])
    url = server.requests[0]["messages"][0]["content"][0]["image_url"]["url"]
    assert url.startswith("data:image/jpeg")
    assert len(url) < 4_000_000


def test_a_picture_refused_for_its_size_is_not_blamed_on_vision():
    with (
        ChatServer(Fail(400, "image exceeds 5 MB maximum")) as server,
        pytest.raises(AnswerError, match="too large"),
    ):
        ask(server, [Message("user", (picture("PNG", (8, 8)),))])
