"""A bare client, for what a well-behaved one would never send."""

import json
import queue
import subprocess
import sys
import threading
from itertools import count

SERVER = [sys.executable, "-c", "from irsight_server.lsp.main import serve; exit(serve())"]
PATIENCE = 60


class Wire:
    def __init__(self, command=SERVER):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.answers = {}
        self.published = {}
        """By URI, the parameters of the latest diagnostics."""
        self.heard = []
        """The server's other notifications, and its requests."""
        self._ids = count(1)
        self._inbox = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def write(self, body, header=b"Content-Length"):
        self.process.stdin.write(b"%b: %d\r\n\r\n%b" % (header, len(body), body))
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, params=None):
        self.send(method=method, params=params)

    def ask(self, method, params=None):
        self.send(id=(request := next(self._ids)), method=method, params=params)
        return request

    def answer(self, request):
        self.until(lambda: request in self.answers)
        return self.answers.pop(request)

    def result(self, method, params=None):
        answer = self.answer(self.ask(method, params))
        assert "error" not in answer, answer
        return answer["result"]

    def error_code(self, method, params=None):
        return self.answer(self.ask(method, params))["error"]["code"]

    def initialize(self, capabilities=None, **others):
        result = self.result("initialize", {"capabilities": capabilities or {}, **others})
        self.notify("initialized", {})
        return result["capabilities"]

    def open(self, uri, text, language="jitir"):
        self.published.pop(uri, None)
        document = {"uri": uri, "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, uri, version, *changes):
        document = {"uri": uri, "version": version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def diagnostics(self, uri, version=0, ready=lambda _: True):
        def is_ready():
            latest = self.published.get(uri, {})
            return latest.get("version") == version and ready(latest["diagnostics"])

        self.until(is_ready)
        return self.published[uri]["diagnostics"]

    def text(self, uri):
        """The server's copy, by way of a preview that changes nothing."""
        params = {"textDocument": {"uri": uri}, "rule": "syntax-error"}
        return self.result("irsight/preview", params)["text"]

    def said(self, method):
        return [message.get("params") for message in self.heard if message["method"] == method]

    def until(self, holds):
        while not holds():
            body = self._inbox.get(timeout=PATIENCE)
            assert body, "the server has ended"
            message = json.loads(body)
            if "method" not in message:
                assert message["id"] not in self.answers, "answered twice"
                self.answers[message["id"]] = message
            elif message["method"] == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
            else:
                self.heard.append(message)
                if "id" in message:
                    self.send(id=message["id"], result=None)

    def _read(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                stream.readline()
                self._inbox.put(stream.read(int(header.removeprefix(b"Content-Length:"))))
        self._inbox.put(b"")
