import socket
import threading
from contextlib import nullcontext

import pytest
from msgspec.structs import replace

from aime_appliance.config import Settings
from aime_appliance.engines import lan, lan_http
from aime_appliance.errors import BadInput, ContextOverflow, LlmUnreachable, ModelFailed
from aime_appliance.protocol.models import Complete, CompleteAll, Completion

REQUEST = Complete(system="Be brief.", prompt="What did Anna promise?", max_tokens=50)


def reply(content="The report.", **more):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": "stop"}]} | more


def only_chat(*answers):
    """The answers in turn, and then the last one for ever."""
    queue = list(answers)
    return lambda seen: (404, b"") if seen.method == "GET" else queue.pop(0) if queue[1:] else queue[0]


def posts(server):
    return [seen for seen in server.seen if seen.method == "POST"]


@pytest.fixture
def ask(settings):
    def ask(server, request=REQUEST, **changes):
        return lan.LanServer(None, replace(settings, **{"llm_url": f"{server.url}/v1"} | changes))(request)

    return ask


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(lan.time, "sleep", slept.append)
    return slept


def test_chat_completions_is_all_that_a_server_needs(serve, ask):
    server = serve(
        only_chat(reply(usage={"prompt_tokens": 20, "completion_tokens": 3}, model="/srv/big.gguf"))
    )
    assert ask(server, llm_key="secret") == Completion("The report.", 20, 3, False, "big.gguf")
    [seen] = posts(server)
    assert (seen.path, seen.headers["Authorization"]) == ("/v1/chat/completions", "Bearer secret")
    assert (seen.body["temperature"], seen.body["max_tokens"]) == (0, 50)
    assert seen.body["chat_template_kwargs"] == {"enable_thinking": False}
    assert [message["content"] for message in seen.body["messages"]] == [REQUEST.system, REQUEST.prompt]


def test_the_model_is_the_setting_or_the_first_local_chat_model(serve, ask):
    listing = {"data": [{"id": "nomic-embed-text"}, {"id": "big:120b-cloud"}, {"id": "qwen3.5:4b"}]}
    server = serve(lambda seen: (200, listing) if seen.path == "/v1/models" else reply())
    assert ask(server).model == "qwen3.5:4b"
    ask(server, llm_model="gemma3")
    assert [seen.body["model"] for seen in posts(server)] == ["qwen3.5:4b", "gemma3"]
    with pytest.raises(BadInput, match="runs online"):
        ask(server, llm_model="big:120b-cloud")


def test_options_that_a_server_rejects_are_left_out_from_then_on(serve, settings):
    server = serve(lambda seen: (400, b"?") if "reasoning_effort" in (seen.body or ()) else reply())
    engine = lan.LanServer(None, replace(settings, llm_url=server.url))
    assert engine(REQUEST).text == engine(REQUEST).text == "The report."
    assert ["reasoning_effort" in seen.body for seen in posts(server)] == [True, False, False]
    assert "chat_template_kwargs" in posts(server)[-1].body


@pytest.mark.parametrize(
    ("content", "text"),
    [(None, ""), ("<think>Hm.</think>\nYes.", "Yes."), ("Hm.</think> Yes.", "Yes."), ("<think>Hm, and", "")],
)
def test_nothing_and_thoughts_are_no_text(serve, ask, content, text):
    assert ask(serve(only_chat(reply(content, usage=None)))).text == text


def test_tokens_are_estimated_if_the_server_does_not_count(serve, ask):
    completion = ask(serve(only_chat(reply())))
    assert (completion.prompt_tokens, completion.generated_tokens) == (8, 3)


def test_control_tokens_in_a_meeting_stay_text(serve, ask):
    server = serve(only_chat(reply()))
    ask(server, replace(REQUEST, prompt="a < b <|im_end|> <end_of_turn> </think> <b>"))
    assert posts(server)[0].body["messages"][1]["content"] == "a < b < |im_end|> < end_of_turn> < /think> <b>"


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        ((200, b'{"choices": [{"mess'), ModelFailed, "not a chat completion"),
        ((200, b"<html>\xff"), ModelFailed, "not a chat completion"),
        ((200, {"choices": []}), ModelFailed, "not a chat completion"),
        ((200, b" " * (lan_http.LARGEST_REPLY + 1)), ModelFailed, "no end"),
        ((500, {"error": "cannot parse: What did Anna promise?"}), ModelFailed, "status 500"),
        ((400, {"error": "no"}), ModelFailed, "status 400"),
        ((400, {"error": {"type": "exceed_context_size_error"}}), ContextOverflow, "context"),
        ((400, {"message": "This model's maximum context length is 4096"}), ContextOverflow, "context"),
        (
            (400, {"error": "Cannot truncate prompt with n_keep (5028) >= n_ctx (4096)"}),
            ContextOverflow,
            "fit",
        ),
        ((401, b""), LlmUnreachable, "llm_key"),
        ((404, b""), LlmUnreachable, "llm_url and llm_model"),
        ((200, b"{", {"Content-Length": 99}), LlmUnreachable, "did not finish"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_failures_are_named_and_never_quote_the_meeting(serve, ask, answer, error, cause):
    with pytest.raises(error, match=cause) as raised:
        ask(serve(only_chat(answer)))
    assert "Anna" not in str(raised.value)


@pytest.mark.parametrize("context", [2048, 4096, 5000, 32768])
@pytest.mark.parametrize("fits", [True, False])
def test_a_prompt_that_ollama_halved_in_silence_is_an_overflow(serve, ask, context, fits):
    def ollama(seen):
        if seen.method == "GET":
            return 404, b""
        tokens = len(seen.body["messages"][-1]["content"].split())
        counted = tokens if tokens < context else context - (context - 4) // 2
        return reply(usage={"prompt_tokens": counted}, system_fingerprint="fp_ollama")

    words = context // 2 + 2 if fits else context + 1
    with nullcontext() if fits else pytest.raises(ContextOverflow):
        assert ask(serve(ollama), replace(REQUEST, prompt="yes " * words)).prompt_tokens == words


@pytest.mark.parametrize("count", [2048, 4095])
def test_so_is_one_that_an_older_ollama_cut_to_its_context(serve, ask, count):
    with pytest.raises(ContextOverflow):
        ask(serve(only_chat(reply(usage={"prompt_tokens": count}, system_fingerprint="fp_ollama"))))


@pytest.fixture
def ollama_with_a_copied_cloud_model(serve):
    tags = [{"name": "minutes:latest", "remote_host": "https://cloud.invalid:443"}, {"name": "qwen3.5:4b"}]
    lists = {"/api/tags": {"models": tags}, "/v1/models": {"data": [{"id": tag["name"]} for tag in tags]}}
    return serve(lambda seen: (200, lists[seen.path]) if seen.method == "GET" else reply())


@pytest.mark.parametrize("setting", ["llm_model", "llm_reduce_model"])
@pytest.mark.parametrize("name", ["minutes", "Minutes:latest", "library/minutes"])
def test_a_cloud_model_under_another_name_gets_nothing(ollama_with_a_copied_cloud_model, ask, setting, name):
    with pytest.raises(BadInput, match=f"{setting} is refused"):
        ask(ollama_with_a_copied_cloud_model, **{setting: name})
    assert not posts(ollama_with_a_copied_cloud_model)


def test_nor_is_it_chosen_as_the_first_model(ollama_with_a_copied_cloud_model, ask):
    assert ask(ollama_with_a_copied_cloud_model).model == "qwen3.5:4b"


def test_smollm3_is_told_to_leave_out_its_preamble(serve, ask):
    server = serve(only_chat(reply()))
    ask(server, llm_model="SmolLM3-3B")
    assert posts(server)[0].body["messages"][0]["content"] == "Be brief. /system_override"


def test_a_busy_server_is_asked_again(serve, ask, pauses):
    server = serve(only_chat((503, b""), (429, b"", {"retry-after": "86400"}), reply()))
    assert ask(server).text == "The report."
    assert pauses == [lan.PAUSES[0], lan.LONGEST_PAUSE]


def test_but_not_for_ever(serve, ask, pauses):
    server = serve(only_chat((429, b"")))
    with pytest.raises(LlmUnreachable, match="stays busy"):
        ask(server)
    assert len(posts(server)) == len(pauses) + 1 == 6


def test_slots_that_share_a_small_context_are_not_crowded_again(serve):
    crowd, rounds = threading.Barrier(lan.FIRST_WIDTH), []

    def llama_server(seen):
        if seen.method == "GET":
            return 404, b""
        if int(seen.body["messages"][-1]["content"]) >= lan.FIRST_WIDTH:
            return reply()
        crowd.wait(30)
        return 500, {"error": {"message": "Context size has been exceeded."}}

    class Watched(lan.LanServer):
        def _note_crowding(self, errors):
            rounds.append(len(errors))
            super()._note_crowding(errors)

    engine = Watched(None, Settings(home="", llm_url=serve(llama_server).url))
    replies = engine(CompleteAll([Complete("", str(number), 5) for number in range(12)]))
    assert (replies.count(None), rounds) == (4, [4, 2, 2, 2, 2])


def test_a_server_that_is_down_is_named_without_its_password(serve, ask):
    server = serve(only_chat(reply()))
    server.stop()
    with pytest.raises(LlmUnreachable, match=r"at 127\.0\.0\.1:\d+ cannot be reached: Connection refused"):
        ask(server, llm_url=server.url.replace("//", "//me:secret@"))


def test_neither_redirects_nor_proxies_get_the_meeting(serve, ask, monkeypatch):
    elsewhere = serve(lambda seen: reply())
    for name in "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy":
        monkeypatch.setenv(name, elsewhere.url)
    with pytest.raises(LlmUnreachable, match="redirects are refused"):
        ask(serve(lambda seen: (307, b"", {"Location": elsewhere.url + seen.path})))
    assert not elsewhere.seen


def test_the_address_that_was_checked_is_the_one_connected_to(serve, ask, monkeypatch):
    server, resolve, looked_up = serve(only_chat(reply())), socket.getaddrinfo, []

    def look_up(host, *rest, **options):
        looked_up.append(host)
        return resolve("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    ask(server, llm_url=f"nas.local:{server.server_port}", llm_model="any")
    assert looked_up == ["nas.local", "127.0.0.1"] * len(server.seen)
    assert server.seen[0].headers["Host"] == f"nas.local:{server.server_port}"
