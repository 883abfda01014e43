"""What the editor can do, and what the user has set in it."""

from typing import Any, NamedTuple

from lsprotocol import types
from pygls.capabilities import ServerCapabilitiesBuilder, get_capability  # type: ignore[attr-defined]

from .encoding import Json


class Client:
    def __init__(self, capabilities: types.ClientCapabilities, options: object = None) -> None:
        def has(path: str) -> Any:
            return get_capability(capabilities, path)

        encoding = ServerCapabilitiesBuilder.choose_position_encoding(capabilities)
        self.encoding = types.PositionEncodingKind(encoding).value
        # Pushing needs no round trip and lets findings stream in, so it is preferred.
        self.pulls = has("text_document.diagnostic") is not None and (
            has("text_document.publish_diagnostics") is None
        )
        self.takes_action_literals = bool(
            has("text_document.code_action.code_action_literal_support")
        )
        self.resolves_edits = bool(has("text_document.code_action.data_support")) and "edit" in (
            has("text_document.code_action.resolve_support.properties") or ()
        )
        self.checks_versions = bool(has("workspace.workspace_edit.document_changes"))
        self.nests_symbols = bool(
            has("text_document.document_symbol.hierarchical_document_symbol_support")
        )
        self.reads_markdown = "markdown" in (has("text_document.hover.content_format") or ())
        self.shows_progress = bool(has("window.work_done_progress"))
        self.gives_settings = bool(has("workspace.configuration"))
        self.registers_settings = bool(
            has("workspace.did_change_configuration.dynamic_registration")
        )
        self.refreshes = {
            method
            for method, feature in (
                (types.WORKSPACE_CODE_LENS_REFRESH, "code_lens"),
                (types.WORKSPACE_INLAY_HINT_REFRESH, "inlay_hint"),
                (types.WORKSPACE_DIAGNOSTIC_REFRESH, "diagnostics"),
            )
            if has(f"workspace.{feature}.refresh_support")
        }
        commands = table(options).get("clientCommands")
        self.commands: list[object] = commands if isinstance(commands, list) else []


class Preferences(NamedTuple):
    """The editor's section `irsight`. A value of the wrong type counts as not given."""

    constants: bool = False
    sunk_allocations: bool = False
    register_pressure: bool = False
    code_lens: bool = True
    max_diagnostics: int | None = None

    @classmethod
    def of(cls, section: object) -> Preferences:
        values = table(section)
        hints, limit = table(values.get("inlayHints")), values.get("maxDiagnostics")
        return cls(
            hints.get("constants") is True,
            hints.get("sunkAllocations") is True,
            hints.get("registerPressure") is True,
            values.get("codeLens") is not False,
            limit if type(limit) is int and limit > 0 else None,
        )


def linkless(message: str) -> str:
    """VS Code shows Markdown links in its pop-ups, even those that run a command."""
    return message.replace("](", "] (")


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}
