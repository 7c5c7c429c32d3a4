"""From a model to a site: the schema that it is given, `add --model`, and the manual's script."""

import datetime
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import jsonschema
import pytest

from forums import review, submission
from reviewdigest.records.plain.schema import answer_schema
from stored_records import add, refuse, stored
from support import ROOT, plain, record

PAGE = (ROOT / "docs/your-model.md").read_text("utf-8")
ANSWER = json.loads(re.search(r"(?s)```json\n(.*?)```", PAGE)[1])


def test_the_answer_schema_asks_for_the_evidence_before_the_verdict(digest):
    schema = json.loads(digest.run("schema", "--answer").stdout)
    jsonschema.validate(ANSWER, schema)
    assert list(schema["properties"]) == schema["required"] == list(ANSWER)
    assert schema["required"][-3:] == ["finding", "verdict", "confidence"]


def test_openais_strict_mode_needs_no_change_to_it():
    from openai.lib._pydantic import _ensure_strict_json_schema

    schema = answer_schema()
    assert _ensure_strict_json_schema(copy := json.loads(json.dumps(schema)), path=(), root=copy) == schema


def test_anthropics_converter_keeps_all_of_it():
    from anthropic import transform_schema

    converted, schema = transform_schema(answer_schema()), answer_schema()
    for name in ("verdict", "confidence"):
        converted["properties"][name].setdefault("type", "string")  # which it may drop beside a list of choices
    assert converted == schema


def test_geminis_converter_keeps_its_fields_in_order():
    from google.genai import _transformers

    converted = _transformers.t_schema(None, answer_schema())
    assert converted.property_ordering == converted.required == list(ANSWER)
    assert converted.properties["verdict"].enum == ["accept", "conditional", "reject"]


def test_the_schema_is_still_json_without_the_lines_that_gemini_refuses(digest):
    lines = digest.run("schema", "--answer").stdout.splitlines()
    opened = json.loads("".join(line for line in lines if "additionalProperties" not in line))
    assert opened["required"] == answer_schema()["required"]


def test_every_field_of_an_answer_is_stored(digest):
    answer = ANSWER | {"minor_comments": [{"section": "§1", "comment": "A typo."}]}
    add(digest, answer, "--model", "model-a")
    (kept,) = stored(digest)
    assert kept["paper"].pop("id").startswith("local:")
    assert {key: kept[key] for key in answer} == answer | {
        "paper": {"title": ANSWER["paper"]["title"], "authors": ["A. Author"]}
    }
    assert kept["created_at"] == datetime.date.today().isoformat()


@pytest.mark.parametrize("is_plain", [True, False])
def test_what_a_model_cannot_know_is_not_believed(digest, is_plain):
    claims = {
        "paper": {"id": "2402.00009v3", "title": "Okapis", "decision": "Accept (axolotl)"},
        "reviewer": {"name": "Dr Axolotl", "kind": "human"},
        "created_at": "last Tuesday",
        "replies": [{"from": "Authors", "text": "An axolotl."}],
    }
    answer = (plain() if is_plain else {"finding": "It fails."}) | claims
    add(digest, answer, "--model", "model-a", "--paper", "2402.00001", "--date", "2026-08-16")
    (kept,) = stored(digest)
    assert (kept["paper"], kept["created_at"]) == ({"title": "Okapis", "id": "2402.00001"}, "2026-08-16")
    assert kept["reviewer"] == {"name": "model-a", "kind": "model"} and "axolotl" not in json.dumps(kept).lower()


def test_nor_is_it_of_a_five_role_record(digest):
    answer = record(9, model_set={"reader": "axolotl"}, referee_report={"model": "axolotl", "summary": "Few."})
    add(digest, answer, "--model", "model-a", "--paper", "2402.00001", "--date", "2026-08-16")
    (kept,) = stored(digest)
    assert (kept["arxiv_id"], kept["created_at"], kept["model_set"]) == (
        "2402.00001",
        "2026-08-16",
        {"reader": "model-a"},
    )
    assert kept["referee_report"] == {"summary": "Few."}


@pytest.mark.parametrize("written", ["N/A", "paper_0001"])
def test_an_id_that_is_none_gives_way_to_the_title(digest, written):
    add(digest, plain() | {"paper": {"id": written, "title": "Okapis"}}, "--model", "model-a")
    assert stored(digest)[0]["paper"]["id"].startswith("local:okapis")


@pytest.mark.parametrize("answer", [ANSWER, plain(), record()])
def test_an_answer_added_again_on_another_day_adds_nothing(digest, answer):
    add(digest, answer, "--model", "model-a", "--date", "2026-08-16")
    assert "Added 0 reviews" in add(digest, answer, "--model", "model-a")
    assert [kept["created_at"] for kept in stored(digest)] == ["2026-08-16"]


def test_an_export_is_no_models_answer(digest):
    assert "use --machine" in refuse(digest, [submission(), review()], "--model", "model-a")


@pytest.fixture
def provider():
    """A stand-in for a chat API, whose first answer is cut off. Gives its address and the requests that it got."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            answer = ANSWER | {"finding": f"Finding {len(requests)}."}
            message = {"role": "assistant", "content": json.dumps(answer)[: 40 if len(requests) == 1 else None]}
            usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            body = json.dumps({"choices": [{"index": 0, "message": message}], "usage": usage}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
        server.shutdown()


@pytest.mark.skipif(not shutil.which("sh"), reason="the script needs a POSIX shell")
def test_the_manuals_script_reviews_a_folder_once(digest, provider, tmp_path):
    address, requests = provider
    model = {"model_id": "model-a", "model_name": "model-a", "api_base": address}
    abilities = {"supports_schema": True, "vision": True, "can_stream": False}
    (tmp_path / "extra-openai-models.yaml").write_text(json.dumps([model | abilities]))
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | {
        "LLM_USER_PATH": str(tmp_path),
        "PATH": path,
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    _, script, command, *_ = re.findall(r"(?s)```sh\n(.*?)```", PAGE)
    digest.write("review.sh", script)
    for name in ("2402.00001v2", "my paper"):
        digest.write(f"papers/{name}.pdf", b"%PDF-1.4\n%%EOF\n")
    counts = []
    for _ in range(2):
        done = subprocess.run(command, shell=True, cwd=digest.folder, env=environment, capture_output=True, text=True)
        counts.append((len(requests), len(stored(digest, "drafts"))))
    assert counts == [(2, 1), (3, 2)], done.stderr
    assert requests[0]["response_format"]["json_schema"]["schema"]["required"] == answer_schema()["required"]
    assert "additionalProperties" not in json.dumps(requests[0]["response_format"])  # which Gemini refuses
    assert "data:application/pdf" in json.dumps(requests[0]["messages"])
    assert sorted(kept["paper"]["id"][:12] for kept in stored(digest.release())) == ["2402.00001v2", "local:counti"]
    assert "machine review" in digest.build("--strict", "--no-search").paper().text().lower()
