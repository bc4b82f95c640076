"""A chat server on loopback that fails on demand."""

import json
import re
import threading
import time
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-4f9a1c77e2b84d06"


def prompt_of(body):
    return "\n".join(message["content"] for message in body["messages"])


def sensible(body):
    """An option or a sentence, which the request's seed decides."""
    prompt, seed = prompt_of(body), body.get("seed", 0)
    if listed := re.search(r"one of these and nothing else: (.*)\.$", prompt):
        options = listed[1].split(", ")
    elif prompt.endswith("letter of one option and nothing else."):
        options = re.findall(r"(?m)^([A-Z])\. ", prompt)
    else:
        return f"Remark {seed}."
    return options[seed % len(options)]


def completion(text, finish="stop", logprobs=None):
    choice = {"message": {"content": text}, "finish_reason": finish, "logprobs": logprobs}
    answer = {"choices": [choice], "usage": {"prompt_tokens": 20, "completion_tokens": 5}}
    return lambda handler: handler.answer(200, json.dumps(answer))


def status(code, message="trouble", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda handler: handler.answer(
        code, json.dumps({"error": {"message": message}}), headers
    )


def raw(text, missing_bytes=0):
    return lambda handler: handler.answer(200, text, missing_bytes=missing_bytes)


def stall(handler):
    handler.server.closing.wait(60)


def drop(handler):
    """Hang up without a word."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.received.append(body)
            server.headers.append({name.lower(): value for name, value in self.headers.items()})
            server.times.append(time.monotonic())
            server.under_way += 1
            server.most_under_way = max(server.most_under_way, server.under_way)
            action = server.faults.pop(0) if server.faults else server.respond(body)
            if isinstance(action, str):
                server.answered.append(json.dumps(body))
        time.sleep(server.latency)
        with server.lock:
            server.under_way -= 1
        with suppress(OSError):
            (completion(action) if isinstance(action, str) else action)(self)

    def answer(self, code, text, headers=None, missing_bytes=0):
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text.encode()) + missing_bytes))
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


class ChatServer(ThreadingHTTPServer):
    """`faults` meet the next requests in turn. After that, `respond` gives a text or a fault."""

    request_queue_size = 256

    def __init__(self, latency=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        # Ports are used again, and a process remembers what it has learnt of an address.
        self.url = f"http://127.0.0.1:{self.server_port}/{uuid.uuid4().hex}/v1"
        self.latency, self.respond, self.faults = latency, sensible, []
        self.received, self.headers, self.answered, self.times = [], [], [], []
        self.under_way = self.most_under_way = 0
        self.lock, self.closing = threading.Lock(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()
