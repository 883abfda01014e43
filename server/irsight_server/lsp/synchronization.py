"""Keep our documents and settings equal to the editor's."""

import asyncio
from hashlib import blake2b
from typing import Any, Final

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from . import diagnostics
from .buffer import Buffer
from .client import Preferences, table
from .encoding import Json
from .server import Server

SECTION: Final = "irsight"
SETTINGS_PATIENCE: Final = 1.0


def initialized(server: Server, _: types.InitializedParams) -> None:
    if server.client.registers_settings:
        method = types.WORKSPACE_DID_CHANGE_CONFIGURATION
        registration = types.Registration(method, method, {"section": SECTION})
        server.client_register_capability(types.RegistrationParams([registration]))


def did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.forget(params.text_document.uri)
    if buffer := server.documents.open(params.text_document):
        server.reanalyse(buffer)
        _update_preferences(server, buffer)


def did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    if buffer := server.documents.opened(params.text_document.uri):
        try:
            buffer.change(params.content_changes, params.text_document.version)
        except Exception:
            _lose_track(server, buffer.uri)
            raise
        server.reanalyse(buffer)
        server.analyses[buffer.uri].note_keystroke()


def did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.documents.close(params.text_document.uri)
    server.forget(params.text_document.uri)


def dropped(server: Server, message: Json, reason: str) -> None:
    entry = {"type": types.MessageType.Warning, "message": f"{message['method']}: {reason}"}
    server.protocol.send(types.WINDOW_LOG_MESSAGE, entry)
    uri = table(table(message.get("params")).get("textDocument")).get("uri")
    if message["method"] == types.TEXT_DOCUMENT_DID_CHANGE and server.documents.opened(str(uri)):
        _lose_track(server, str(uri))


def files_changed(server: Server, _: object) -> None:
    server.reload_settings()


def did_change_configuration(server: Server, params: types.DidChangeConfigurationParams) -> None:
    server.pushed_preferences = table(params.settings).get(SECTION)
    server.reload_settings()
    for buffer in server.documents.buffers:
        _update_preferences(server, buffer)


async def preferences(server: Server, buffer: Buffer) -> Preferences:
    """Waits for an answer that the editor still owes."""
    if pending := server.pending_preferences.get(buffer.uri):
        revision = buffer.revision
        await asyncio.wait([pending], timeout=SETTINGS_PATIENCE)
        server.pending_preferences.pop(buffer.uri, None)
        buffer.require(revision)
    return buffer.preferences


async def pull_diagnostics(server: Server, params: types.DocumentDiagnosticParams) -> Json:
    while buffer := server.documents.find(params.text_document.uri):
        try:
            await server.analysed(buffer, types.WORKSPACE_DIAGNOSTIC_REFRESH)
        except JsonRpcContentModified:  # The answer is for whatever the text is by then.
            continue
        items = diagnostics.select(buffer).items
        result = blake2b(items.text.encode(), digest_size=8).hexdigest()
        if result == params.previous_result_id:
            return {"kind": "unchanged", "resultId": result}
        return {"kind": "full", "resultId": result, "items": items}
    return {"kind": "full", "items": []}


def _lose_track(server: Server, uri: str) -> None:
    """An edit computed from a text that may differ from the user's could damage it."""
    server.documents.disown(uri)
    server.forget(uri)
    server.warn(f"irsight could not follow a change to {uri}. Close it and open it again.")


def _update_preferences(server: Server, buffer: Buffer) -> None:
    def adopt(section: object) -> None:
        chosen = Preferences.of(section)
        if chosen != buffer.preferences and server.documents.opened(buffer.uri) is buffer:
            buffer.preferences = chosen
            server.reconfigure([buffer])

    def answered(request: asyncio.Future[Any]) -> None:
        if server.pending_preferences.get(buffer.uri) is request:
            del server.pending_preferences[buffer.uri]
        if not request.cancelled() and not request.exception():
            sections = request.result()
            adopt(sections[0] if isinstance(sections, list) and sections else None)

    if not server.client.gives_settings:
        adopt(server.pushed_preferences)
        return
    params = types.ConfigurationParams([types.ConfigurationItem(buffer.uri, SECTION)])
    request = server.protocol.send_request(types.WORKSPACE_CONFIGURATION, params)
    server.pending_preferences[buffer.uri] = pending = asyncio.wrap_future(request)
    pending.add_done_callback(answered)
