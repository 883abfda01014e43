"""One document in a pytest-lsp client. Results are checked against the protocol's types, and then
handed on as plain JSON. In a text, `‸` marks the cursor."""

import asyncio

import pytest
from lsprotocol import converters, types
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.support.texts import edited, position_of, range_of, span_of
from tests.support.wire import PATIENCE, SERVER

CONFIG = ClientServerConfig(server_command=SERVER)
CONVERTER = converters.get_converter()
SHARED_SERVER = pytest.mark.asyncio(loop_scope="session")


def modern_capabilities():
    capabilities = client_capabilities("visual-studio-code")
    capabilities.workspace.inlay_hint = types.InlayHintWorkspaceClientCapabilities(True)
    return capabilities


def plain(value):
    return CONVERTER.unstructure(value) if not hasattr(value, "_asdict") else value


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.uri = self.text = self.cursor = None
        self.version = 0

    @staticmethod
    async def connect(client, capabilities, folder):
        client.applied = []
        # `wait_for_notification` misses the second of two that arrive together.
        client.published = asyncio.Queue()
        features = client.protocol.fm.features
        features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = client.published.put_nowait

        @client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply(params):
            client.applied.append(plain(params.edit))
            return types.ApplyWorkspaceEditResult(applied=True)

        for method in (
            types.CLIENT_REGISTER_CAPABILITY,
            types.WORKSPACE_CODE_LENS_REFRESH,
            types.WORKSPACE_INLAY_HINT_REFRESH,
        ):
            client.feature(method)(lambda params: None)
        client.workspace_folder = folder
        params = types.InitializeParams(
            capabilities,
            workspace_folders=[types.WorkspaceFolder(folder.as_uri(), "project")],
            initialization_options={"clientCommands": ["irsight.showFlowGraph"]},
        )
        return await client.initialize_session(params)

    def __enter__(self):
        self.client.messages.clear()
        self.client.log_messages.clear()
        return self

    def __exit__(self, *_):
        if self.uri:
            self.notify("didClose", {})
        self.client.set_configuration({})
        assert not self.client.log_messages

    def notify(self, name, params, **document):
        method = f"textDocument/{name}"
        params = {"textDocument": {"uri": self.uri, **document}, **params}
        self.client.protocol.notify(method, self._typed(method, params))

    async def open(self, text, name="a.jitir", language="plaintext"):
        self.uri = name if ":" in name else (self.folder / name).as_uri()
        self.text = text.replace("‸", "")
        self.cursor = position_of(self.text, max(text.find("‸"), 0))
        self.notify("didOpen", {}, languageId=language, version=self.version, text=self.text)
        return await self.next_diagnostics()

    async def replace(self, old, new):
        start = self.text.index(old)
        change = {"range": range_of(self.text, start, start + len(old)), "text": new}
        return await self._change(self.text.replace(old, new, 1), [change])

    async def next_diagnostics(self):
        while True:
            params = await asyncio.wait_for(self.client.published.get(), PATIENCE)
            if (params.uri, params.version) == (self.uri, self.version):
                return plain(params.diagnostics)

    def configure(self, **section):
        self.client.set_configuration(section, section="irsight")
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    async def request(self, method, params):
        asking = self.client.protocol.send_request_async(method, self._typed(method, params))
        return plain(await asyncio.wait_for(asking, PATIENCE))

    async def ask(self, name, **others):
        """About the document and the cursor."""
        params = {"textDocument": {"uri": self.uri}, "position": self.cursor, **others}
        return await self.request(name if "irsight/" in name else f"textDocument/{name}", params)

    @property
    def everything(self):
        return range_of(self.text, 0, len(self.text))

    async def actions(self, **context):
        at = {"start": self.cursor, "end": self.cursor}
        found = await self.ask("codeAction", range=at, context={"diagnostics": [], **context})
        return {action["title"]: action for action in found}

    async def choose(self, title):
        [action] = [a for its, a in (await self.actions()).items() if its.startswith(title)]
        return await self.apply((await self.request(types.CODE_ACTION_RESOLVE, action))["edit"])

    async def execute(self, command, *arguments):
        params = {"command": command, "arguments": arguments}
        await self.request(types.WORKSPACE_EXECUTE_COMMAND, params)
        return await self.apply(self.client.applied.pop())

    async def apply(self, edit):
        """Tells the server of each edit, last first, as VS Code does."""
        if "changes" in edit:
            edits = edit["changes"][self.uri]
        else:
            [change] = edit["documentChanges"]
            assert change["textDocument"] == {"uri": self.uri, "version": self.version}
            edits = change["edits"]
        self.last_edits = edits
        changes = [{"range": edit["range"], "text": edit["newText"]} for edit in reversed(edits)]
        return await self._change(edited(self.text, edits), changes)

    def quoted(self, range_):
        return self.text[slice(*span_of(self.text, range_))]

    def located(self, ranges):
        """Each as its line, counted from 1, and its text."""
        return [(range_["start"]["line"] + 1, self.quoted(range_)) for range_ in ranges]

    async def _change(self, text, changes):
        self.text, self.version = text, self.version + 1
        self.notify("didChange", {"contentChanges": changes}, version=self.version)
        return await self.next_diagnostics()

    @staticmethod
    def _typed(method, params):
        known = types.METHOD_TO_TYPES.get(method)
        return CONVERTER.structure(params, known[2]) if known else params
