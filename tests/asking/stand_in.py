"""A server on loopback that speaks as OpenAI's and Anthropic's do, and replies as it is told."""

import json
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event


@dataclass
class Reply:
    content: object = ""  # Text, JSON, or a function from the sentences offered to either.
    ending: str = "stop"  # Or "length" or "refusal".
    status: int = 200
    body: bytes | None = None
    hangs: bool = False


def citing(words, text="Economy flights below $500 need no approval.", unknowns=()):
    """One claim, whose evidence is the sentence that has these words."""

    def content(sentences):
        evidence = [name for name, sentence in sentences.items() if words in sentence]
        return {"claims": [{"evidence": evidence, "text": text}], "unknowns": list(unknowns)}

    return Reply(content)


def claiming(*evidence, text="Anything goes.", **more):
    claim = {"evidence": list(evidence), "text": text, **more}
    return Reply({"claims": [claim], "unknowns": []})


class Request(dict):
    @property
    def instructions(self):
        return json.dumps(self.get("system") or self["messages"][0]["content"])

    @property
    def data(self):
        content = next(each["content"] for each in self["messages"] if each["role"] == "user")
        return json.loads(content if isinstance(content, str) else content[0]["text"])

    @property
    def sentences(self):
        parts = (part for passage in self.data["passages"] for part in passage["content"])
        return {part["id"]: part["text"] for part in parts if "id" in part}

    @property
    def schema(self):
        if "tools" in self:
            return self["tools"][0]["input_schema"]
        if "output_config" in self:
            return self["output_config"]["format"]["schema"]
        return self["response_format"]["json_schema"]["schema"]


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.requests, self.headers = [], [], []
        self.released = Event()

    def will(self, *replies):
        """The last is repeated."""
        self.replies = list(replies)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.requests.append(request)
        server.headers.append(self.headers)
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        if reply.hangs:
            server.released.wait(20)
        content = reply.content(request.sentences) if callable(reply.content) else reply.content
        text = content if isinstance(content, str) else json.dumps(content)
        if reply.status != 200:
            body = {"type": "error", "error": {"type": "error", "message": text}}
        elif self.path.startswith("/v1/messages"):
            body = message(request, text, reply.ending)
        else:
            body = completion(request, text, reply.ending)
        sent = json.dumps(body).encode() if reply.body is None else reply.body
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(sent)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(sent)

    def log_message(self, *arguments):
        pass


def completion(request, text, ending):
    said = {"content": None, "refusal": "No."} if ending == "refusal" else {"content": text}
    reason = "length" if ending == "length" else "stop"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": request["model"],
        "choices": [
            {"index": 0, "message": {"role": "assistant", **said}, "finish_reason": reason}
        ],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }


def message(request, text, ending):
    block = {"type": "text", "text": text}
    reason = {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[ending]
    if "tools" in request:
        name, reason = request["tools"][0]["name"], "tool_use"
        block = {"type": "tool_use", "id": "toolu_1", "name": name, "input": json.loads(text)}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [block],
        "stop_reason": reason,
        "stop_sequence": None,
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }
