"""Every method that the server handles, with its handler."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Final

from lsprotocol import types

from . import actions, assistance, navigation, optimizing, outline, synchronization, tokens
from .buffer import Buffer
from .search import SymbolSearch
from .server import Server

_OF_THE_SERVER: Final[dict[str, Callable[[Server, Any], object]]] = {
    types.INITIALIZE: Server.meet,
    types.INITIALIZED: synchronization.initialized,
    types.TEXT_DOCUMENT_DID_OPEN: synchronization.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: synchronization.did_change,
    types.TEXT_DOCUMENT_DID_CLOSE: synchronization.did_close,
    types.TEXT_DOCUMENT_DIAGNOSTIC: synchronization.pull_diagnostics,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: synchronization.did_change_configuration,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: synchronization.files_changed,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: synchronization.files_changed,
    types.WORKSPACE_EXECUTE_COMMAND: actions.execute,
    types.CODE_ACTION_RESOLVE: actions.resolve,
    types.CALL_HIERARCHY_INCOMING_CALLS: navigation.incoming_calls,
    types.CALL_HIERARCHY_OUTGOING_CALLS: navigation.outgoing_calls,
}

type DocumentHandler = Callable[[Server, Buffer, Any], Awaitable[object]]
_OF_A_DOCUMENT: Final[dict[str, DocumentHandler]] = {
    types.TEXT_DOCUMENT_CODE_ACTION: actions.list_actions,
    types.TEXT_DOCUMENT_DEFINITION: navigation.definition,
    types.TEXT_DOCUMENT_REFERENCES: navigation.references,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: navigation.highlights,
    types.TEXT_DOCUMENT_PREPARE_RENAME: navigation.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: navigation.rename_symbol,
    types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: navigation.prepare_calls,
    types.TEXT_DOCUMENT_HOVER: assistance.hover,
    types.TEXT_DOCUMENT_INLAY_HINT: assistance.inlay_hints,
    types.TEXT_DOCUMENT_COMPLETION: assistance.complete,
    types.TEXT_DOCUMENT_FORMATTING: assistance.format_document,
    types.TEXT_DOCUMENT_RANGE_FORMATTING: assistance.format_range,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: outline.document_symbols,
    types.TEXT_DOCUMENT_FOLDING_RANGE: outline.folding_ranges,
    types.TEXT_DOCUMENT_CODE_LENS: outline.code_lenses,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: tokens.full,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA: tokens.full,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE: tokens.in_range,
    optimizing.PREVIEW: optimizing.preview,
    optimizing.FLOW_GRAPH: optimizing.graph,
}

_OPTIONS: Final = {
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(
        [actions.QUICK_FIX, actions.REWRITE, actions.FIX_ALL], resolve_provider=True
    ),
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=[*"%@$#!."]),
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: tokens.LEGEND,
}


def register_features(server: Server) -> None:
    for method, handler in _OF_THE_SERVER.items():
        server.feature(method)(partial(handler, server))
    for method, on_document in _OF_A_DOCUMENT.items():
        server.feature(method, _OPTIONS.get(method))(partial(_for_document, on_document, server))
    server.feature(types.WORKSPACE_SYMBOL)(partial(SymbolSearch().search, server))
    server.protocol.custom_params = {
        optimizing.PREVIEW: optimizing.PreviewParams,
        optimizing.FLOW_GRAPH: types.TextDocumentPositionParams,
    }
    server.protocol.amend_capabilities = partial(_amend, server)
    server.protocol.on_dropped = partial(synchronization.dropped, server)


async def _for_document(handler: DocumentHandler, server: Server, params: Any) -> object:
    buffer = server.documents.find(params.text_document.uri)
    if buffer is None:
        return None
    result = await handler(server, buffer, params)
    server.follow_cursor(buffer)
    return result


def _amend(server: Server, capabilities: types.ServerCapabilities) -> None:
    commands = [actions.OPTIMIZE, actions.APPLY]
    capabilities.execute_command_provider = types.ExecuteCommandOptions(commands)
    if not server.client.pulls:  # With both, an editor shows every diagnostic twice.
        capabilities.diagnostic_provider = None
