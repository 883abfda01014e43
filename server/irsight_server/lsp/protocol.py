"""pygls's protocol, brought in line with the specification where it strays from it."""

import json
from collections.abc import Callable, Generator
from contextvars import copy_context
from enum import Enum
from typing import Any, Final

import attrs
from cattrs import BaseValidationError, Converter, transform_error
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    default_converter,
    lsp_method,
)

from .encoding import Json, encode

_TAKEN_OVER: Final = (
    # pygls's copy of a text takes a form feed for a line end, and is split anew on every change.
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    # It does not pass a cancellation on to a command.
    types.WORKSPACE_EXECUTE_COMMAND,
)


def lenient_converter() -> Converter:
    """The specification forbids failing on a value that an enumeration has gained since."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]

    def member_or_value(value: object, enumeration: type[Enum]) -> object:
        return next((member for member in enumeration if member.value == value), value)

    for known in vars(types).values():
        if isinstance(known, type) and issubclass(known, Enum):
            converter.register_structure_hook(known, member_or_value)
    return converter


class Protocol(LanguageServerProtocol):
    def __init__(self, server: Any, converter: Converter) -> None:
        super().__init__(server, converter)
        for method in _TAKEN_OVER:
            del self.fm.builtin_features[method]
        self.is_initialized = False
        self.custom_params: dict[str, type] = {}
        self.amend_capabilities: Callable[[types.ServerCapabilities], None] = lambda _: None
        self.on_dropped: Callable[[Json, str], None] = lambda _message, _reason: None
        """Told of a notification whose parameters are invalid."""

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def warm_up(self) -> None:
        """cattrs compiles a reader for each type on first use, which a keystroke would feel."""
        for method in self.fm.features:
            if params_type := self._params_type(method):
                self._converter.get_structure_hook(params_type)
        self._converter.get_structure_hook(types.TextDocumentContentChangePartial)

    def receive(self, body: bytes) -> None:
        try:
            message = json.loads(body.decode("utf-8", "surrogateescape"))
        except (ValueError, RecursionError) as error:
            self._refuse(None, JsonRpcParseError.of(error))
            return
        if not isinstance(message, dict) or not isinstance(message.get("id"), int | str | None):
            self._refuse(None, JsonRpcInvalidRequest())
        elif isinstance(message.get("method"), str) and message.get("jsonrpc") == self.VERSION:
            self._receive_call(message)
        elif "error" in message and "method" not in message:
            refusal = types.ResponseError(types.LSPErrorCodes.RequestFailed, str(message["error"]))
            self._handle_response(message.get("id", ""), None, refusal)
        elif "result" in message:
            self.handle_message(
                JsonRPCResponseMessage(message.get("id", ""), self.VERSION, message["result"])
            )
        else:
            self._refuse(message.get("id"), JsonRpcInvalidRequest())

    def send(self, method: str, params: object) -> None:
        """A notification whose parameters are plain or encoded JSON."""
        self._write({"method": method, "params": params})

    def unstructure(self, value: object) -> Json:
        plain: Json = self._converter.unstructure(value)
        return plain

    def structure(self, value: object, wanted: Any) -> Any:
        try:
            return self._converter.structure(value, wanted)
        except BaseValidationError as error:
            raise JsonRpcInvalidParams.of("; ".join(transform_error(error, "params"))) from None
        except (TypeError, ValueError, KeyError, AttributeError) as error:
            raise JsonRpcInvalidParams.of(error) from None

    def get_message_type(self, method: str) -> None:
        """Untyped, so that our requests may hold plain or encoded JSON."""

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        self.amend_capabilities(result.capabilities)
        self.is_initialized = True
        return result

    def _receive_call(self, message: Json) -> None:
        method, is_request = message["method"], "id" in message
        try:
            if method == types.EXIT and self.writer is not None:
                self.writer.close()
            else:
                self._require_turn(method)
                self._dispatch(message)
        except JsonRpcException as error:
            if is_request:
                self._refuse(message["id"], error)
            elif isinstance(error, JsonRpcInvalidParams):
                self.on_dropped(message, error.message)

    def _require_turn(self, method: str) -> None:
        if self._shutdown:
            raise JsonRpcInvalidRequest.of("the server has been shut down")
        if method == types.INITIALIZE and self.is_initialized:
            raise JsonRpcInvalidRequest.of("the server has been initialized already")
        if method != types.INITIALIZE and not self.is_initialized:
            raise JsonRpcServerNotInitialized()

    def _dispatch(self, message: Json) -> None:
        """`handle_message` would spend a tenth of a short request on finding out its kind."""
        method, params = message["method"], message.get("params")
        is_known = method in self.fm.features or method in self.fm.builtin_features
        if (is_known or method == types.CANCEL_REQUEST) and (wanted := self._params_type(method)):
            params = self.structure({} if params is None else params, wanted)
        if "id" in message:
            copy_context().run(self._handle_request, message["id"], method, params)
        else:
            copy_context().run(self._handle_notification, method, params)

    def _params_type(self, method: str) -> Any:
        standard = types.METHOD_TO_TYPES.get(method)
        return standard[2] if standard else self.custom_params.get(method)

    def _refuse(self, request: int | str | None, error: JsonRpcException) -> None:
        self._write({"id": request, "error": error.to_response_error()})

    def _send_response(
        self, msg_id: int | str, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        self._write({"id": msg_id, "error": error} if error else {"id": msg_id, "result": result})

    def _send_data(self, data: JsonRPCRequestMessage | JsonRPCNotification) -> None:
        fields = attrs.asdict(data, recurse=False)
        self._write({name: value for name, value in fields.items() if value is not None})

    def _write(self, message: Json) -> None:
        assert self.writer is not None
        text = encode({"jsonrpc": self.VERSION, **message}, self._converter.unstructure)
        self.writer.write(text.encode())
