"""An OpenAI-compatible chat server on 127.0.0.1, with scripted replies.

    with Loopback({"reasoning": "Fine.", "score": 4}) as server:
        load_evaluator("rubric", llm=server.model()).invoke(case)

A reply is a dict (sent as JSON text), a string, a `Scripted`, or a function from the request's body to one of those.
Replies are used in order and the last one repeats. Without any, each request gets a valid reply of its kind.
"""

import json
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "loopback-key-5f2c9a71d3"
USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


@dataclass
class Scripted:
    """With a `status` other than 200, `content` is the error's message."""

    content: str | None = None
    status: int = 200
    code: str | None = None
    finish_reason: str = "stop"
    refusal: str | None = None
    delay: float = 0
    usage: dict | None = field(default_factory=USAGE.copy)


def default_reply(request):
    instructions = request["messages"][0]["content"]
    if "ONE failure" in instructions:
        return {"reasoning": "The run does not show this failure.", "evidence": [], "verdict": "absent"}
    if "Write a recipe" in instructions:
        return {
            "name": "unchecked_claim",
            "match": "The agent states a fact that it never looked up.",
            "not_a_match": "The fact came from a tool or from the user.",
            "false_positives": ["A fact that follows by arithmetic."],
            "evidence": "The claim.",
            "when_unclear": "Answer unclear.",
        }
    if "JSON Schema" in instructions and '"rules"' in instructions:
        return {"rules": [{"judge": "The agent confirms with the user before it changes anything."}]}
    return {"reasoning": "The steps are sound and lead to the answer.", "score": 4}


class Loopback(ThreadingHTTPServer):
    """`requests` holds each request's body, `keys` each bearer key, and `most_in_flight` the greatest overlap."""

    request_queue_size = 128

    def __init__(self, *replies, delay=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.delay = list(replies) or [default_reply], delay
        self.requests, self.keys = [], []
        self.connections = self.in_flight = self.most_in_flight = 0
        self.lock, self.closing = threading.Lock(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def process_request(self, request, client_address):
        self.connections += 1
        super().process_request(request, client_address)

    def handle_error(self, request, client_address):
        """A client that times out or exits drops its connection, which is no fault."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    @property
    def environment(self):
        """The variables that send a model given by name, or a plain `ChatOpenAI`, to this server."""
        return {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": self.url, "OPENAI_API_BASE": self.url}

    def model(self, **options):
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(**{"model": "scripted", "base_url": self.url, "api_key": KEY, "max_retries": 0, **options})

    def answer(self, request, key):
        with self.lock:
            reply = self.replies[min(len(self.requests), len(self.replies) - 1)]
            self.requests.append(request)
            self.keys.append(key)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            reply = reply(request) if callable(reply) else reply
            if not isinstance(reply, Scripted):
                reply = Scripted(reply if isinstance(reply, str) else json.dumps(reply))
            self.closing.wait(reply.delay + self.delay)
            return reply
        finally:
            with self.lock:
                self.in_flight -= 1


class _Handler(BaseHTTPRequestHandler):
    # Connections stay open between requests, as a real server's do.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.answer(request, self.headers.get("Authorization", "").removeprefix("Bearer "))
        body = json.dumps(_body(reply, request["model"])).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *message):
        pass


def _body(reply, model):
    if reply.status != 200:
        return {"error": {"message": reply.content, "type": "invalid_request_error", "code": reply.code}}
    message = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
    choices = [{"index": 0, "message": message, "finish_reason": reply.finish_reason}]
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": choices,
        "usage": reply.usage,
    }
