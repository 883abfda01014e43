"""Random edits, requests and cancellations over several documents, against a real server."""

from collections import Counter
from pathlib import Path
from random import Random

from irsight.formats.catalog import name_by_suffix
from tests.support.texts import position_of, random_edit, range_of
from tests.support.wire import Wire

EXAMPLES = Path(__file__).parents[2] / "examples"
CHECK_EVERY = 100
CANCELLED, MODIFIED, REFUSED = -32800, -32801, -32803
CAPABILITIES = {
    "textDocument": {
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "hover": {"contentFormat": ["markdown"]},
    }
}
METHODS = [
    *(
        f"textDocument/{name}"
        for name in [
            "codeAction",
            "codeLens",
            "completion",
            "definition",
            "documentHighlight",
            "documentSymbol",
            "foldingRange",
            "formatting",
            "hover",
            "inlayHint",
            "prepareCallHierarchy",
            "prepareRename",
            "rangeFormatting",
            "references",
            "rename",
            "semanticTokens/full",
            "semanticTokens/range",
        ]
    ),
    "irsight/flowGraph",
]
HINTS = {"constants": True, "sunkAllocations": True, "registerPressure": True}


def long_module():
    """Long enough to be analysed in slices, so that cancellations and edits can overtake."""

    def function(number, length):
        steps = "".join(f"  %v{n + 1} = mul i32 %v{n}, %v0\n" for n in range(length))
        call = f"  call i32 @f{number // 2}(i32 %v{length})\n"
        return f"define i32 @f{number}(i32 %v0) {{\n{steps}{call}  ret i32 0\n}}\n"

    return "".join(function(number, 10 if number else 600) for number in range(40))


class Soak:
    def __init__(self, wire, seed, encoding):
        self.wire, self.random, self.encoding = wire, Random(seed), encoding
        paths = sorted(path for path in EXAMPLES.iterdir() if name_by_suffix(path.name))
        self.originals = {f"untitled:{path.name}": path.read_text() for path in paths}
        self.originals["untitled:long.ll"] = long_module()
        self.texts = dict(self.originals)
        self.versions = dict.fromkeys(self.texts, 0)
        self.waiting = {}
        self.outcomes = Counter()
        wire.initialize({**CAPABILITIES, "general": {"positionEncodings": [encoding]}})
        settings = {"irsight": {"inlayHints": HINTS}}
        wire.notify("workspace/didChangeConfiguration", {"settings": settings})
        for uri, text in self.texts.items():
            wire.open(uri, text, "plaintext")

    def edit(self):
        random = self.random
        uri = random.choice([*self.texts])
        text, changes = self.texts[uri], []
        for _ in range(random.choices([1, 3, 60], [90, 9, 1])[0]):
            start, end, new = random_edit(random, text, ["; note\n", "\n"])
            changes.append({"range": range_of(text, start, end, self.encoding), "text": new})
            text = text[:start] + new + text[end:]
        if random.random() < 0.25:  # Otherwise nothing would stay valid for long.
            text, changes = self.originals[uri], [*changes, {"text": self.originals[uri]}]
        self.texts[uri] = text
        self.versions[uri] += 1
        self.wire.change(uri, self.versions[uri], *changes)

    def request(self):
        uri, method = self.random.choice([*self.texts]), self.random.choice(METHODS)
        text = self.texts[uri]
        start, end = sorted(self.random.randint(0, len(text)) for _ in range(2))
        params = {
            "textDocument": {"uri": uri},
            "position": position_of(text, start, self.encoding),
            "range": range_of(text, start, end, self.encoding),
            "context": {"diagnostics": [], "includeDeclaration": True, "triggerKind": 1},
            "options": {"tabSize": 2, "insertSpaces": True},
            "newName": "renamed",
        }
        request = self.wire.ask(method, params)
        self.waiting[request] = method
        if self.random.random() < 0.2:
            self.wire.notify("$/cancelRequest", {"id": request})
        elif method == "textDocument/codeAction":
            self.wire.until(lambda: request in self.wire.answers)
            if actions := self.wire.answers[request].get("result"):
                chosen = self.random.choice(actions)
                self.waiting[self.wire.ask("codeAction/resolve", chosen)] = "codeAction/resolve"

    def check(self):
        wire = self.wire
        for request, method in self.waiting.items():
            answer = wire.answer(request)
            code = answer.get("error", {}).get("code")
            may_refuse = method == "textDocument/rename" and code == REFUSED
            assert code in (None, CANCELLED, MODIFIED) or may_refuse, (method, answer)
            self.outcomes["answered" if code is None else code] += 1
        self.waiting.clear()
        for uri, text in self.texts.items():
            assert wire.text(uri) == text
            fresh = uri.replace(":", ":fresh-")
            wire.open(fresh, text, "plaintext")
            expected = repr(self._finished(fresh)).replace(fresh, uri)
            found = self._finished(uri)
            assert repr(found) == expected, text
            wire.diagnostics(uri, self.versions[uri], found.__eq__)
            wire.notify("textDocument/didClose", {"textDocument": {"uri": fresh}})
        assert not wire.said("window/logMessage"), wire.said("window/logMessage")[0]["message"]

    def _finished(self, uri):
        """What is pushed may still be partial, but a pull waits for all."""
        return self.wire.result("textDocument/diagnostic", {"textDocument": {"uri": uri}})["items"]


def soak(edits, seed, encoding):
    """Returns how the requests ended."""
    with Wire() as wire:
        run = Soak(wire, seed, encoding)
        for number in range(1, edits + 1):
            run.edit()
            for _ in range(run.random.randrange(3)):
                run.request()
            if number % CHECK_EVERY == 0 or number == edits:
                run.check()
        return run.outcomes
