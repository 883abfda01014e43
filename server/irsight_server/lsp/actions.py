"""Code actions and commands. Listing them only reads reports; an edit is made when it is chosen."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import Final, NamedTuple

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified, JsonRpcInvalidParams

from irsight.engine.batch import Rewrite, fix_diagnostic, rewrite_of
from irsight.engine.fixing import Outcome
from irsight.engine.parts import Part
from irsight.engine.report import Diagnostic
from irsight.engine.suppressions import Suppressions
from irsight.ir.text import TextEdit
from irsight.ir.wording import printable
from irsight.rules.table import UNUSED_IGNORE

from . import diagnostics, optimizing
from .buffer import SMALL, Buffer
from .encoding import Encoded, Json
from .jobs import fine_edits
from .server import Server

OPTIMIZE: Final = "irsight.optimize"
APPLY: Final = "irsight.apply"
"""Carries out an action for a client that cannot resolve it. Its argument is the action's data."""
FIX_ALL: Final = "source.optimize.irsight"
QUICK_FIX: Final = types.CodeActionKind.QuickFix.value
REWRITE: Final = types.CodeActionKind.RefactorRewrite.value
MAX_FINDINGS: Final = 12
"""Of a selection that holds more, only the first get actions of their own."""


class Deed(StrEnum):
    FIX = "fix"
    IGNORE = "ignore"
    REFACTOR = "refactor"
    OPTIMIZE = "optimize"


@attrs.define
class Plan:
    """All that is needed to make an action's edit later."""

    uri: str
    revision: int
    deed: Deed
    offset: int | None = None
    """Of the finding or the function; None for the whole file."""
    rule: str | None = None
    label: str | None = None
    """The message of the finding, or the title of the refactoring."""


class Offer(NamedTuple):
    title: str
    kind: str
    plan: Plan
    solves: Encoded | None = None


async def list_actions(
    server: Server, buffer: Buffer, params: types.CodeActionParams
) -> list[Json]:
    def is_wanted(kind: str) -> bool:
        only = params.context.only
        return not only or any(f"{kind}.".startswith(asked + ".") or not asked for asked in only)

    home, _ = buffer.look_at(params.range.start)
    offers: list[Offer] = []
    if is_wanted(QUICK_FIX) or is_wanted(REWRITE):
        if buffer.is_small:
            await server.analysed(buffer)
        if not buffer.must_hurry(home):  # The user sees no more findings than we have.
            await server.paced(buffer.document.analyse(home), buffer)
        offers += [*_for_findings(buffer, params.range), *_for_function(buffer, home)]
    if _may_gain(buffer, buffer.parts.all):
        plan = Plan(buffer.uri, buffer.revision, Deed.OPTIMIZE)
        offers.append(Offer("Optimize the file", FIX_ALL, plan))
    wanted = [offer for offer in offers if is_wanted(offer.kind)]
    return [await _action(server, buffer, offer, params.context) for offer in wanted]


async def resolve(server: Server, action: types.CodeAction) -> types.CodeAction | Json:
    if action.data is None:
        return action
    buffer, plan = _planned(server, action.data)
    edit = workspace_edit(server, buffer, await _edits(server, buffer, plan))
    return {**server.protocol.unstructure(action), "edit": edit}


async def execute(server: Server, params: types.ExecuteCommandParams) -> None:
    first, position, *_ = *(params.arguments or ()), None, None
    if params.command == APPLY:
        buffer, plan = _planned(server, first)
    elif params.command != OPTIMIZE:
        raise JsonRpcInvalidParams.of(f"unknown command `{params.command}`")
    elif isinstance(first, str) and (found := server.documents.find(first)):
        buffer, plan = found, Plan(found.uri, found.revision, Deed.OPTIMIZE)
        if position is not None:
            plan.offset = buffer.positions.offset(
                server.protocol.structure(position, types.Position)
            )
    else:
        raise JsonRpcInvalidParams.of("expected the URI of a document that holds IR")
    try:
        edits = await _edits(server, buffer, plan)
    except JsonRpcContentModified:
        server.warn("Nothing was optimized, because the text changed meanwhile.")
        raise
    if edits is None:
        server.warn("irsight found nothing to optimize here.", types.MessageType.Info)
        return
    request = {"label": "Optimize", "edit": workspace_edit(server, buffer, edits)}
    await server.protocol.send_request_async(types.WORKSPACE_APPLY_EDIT, request)


def workspace_edit(server: Server, buffer: Buffer, edits: Encoded | None) -> Json:
    if not server.client.checks_versions:
        return {"changes": {buffer.uri: edits or []}}
    document = {"uri": buffer.uri, "version": buffer.version}
    return {"documentChanges": [{"textDocument": document, "edits": edits or []}]}


def can_optimize(buffer: Buffer, part: Part) -> bool:
    rules = buffer.policy.editor_fixes
    return any(found.fix_title and found.rule in rules for found in part.report.diagnostics)


def _may_gain(buffer: Buffer, parts: list[Part]) -> bool:
    stale = buffer.document.stale if buffer.policy.editor_fixes else ()
    return any(part in stale or can_optimize(buffer, part) for part in parts)


def _for_findings(buffer: Buffer, selection: types.Range) -> Iterator[Offer]:
    wider: dict[tuple[Part, str], Offer] = {}
    ignoring = []
    for part, found in islice(_findings_in(buffer, selection), MAX_FINDINGS):
        rule, offset = found.rule, buffer.parts.start_of(part) + found.span.start
        plan = Plan(buffer.uri, buffer.revision, Deed.FIX, offset, rule, found.message)
        solves = diagnostics.encoded(buffer, part, found)
        if found.fix_title:
            yield Offer(found.fix_title, QUICK_FIX, plan, solves)
        if found.problem is not None:
            continue
        is_repeated = sum(other.rule == rule for other in part.report.diagnostics) > 1
        if is_repeated and optimizing.is_optimization(found):
            title = f"Fix every {rule} in {printable(part.chunk.name or 'these lines')}"
            wider[part, rule] = Offer(title, QUICK_FIX, attrs.evolve(plan, deed=Deed.OPTIMIZE))
        if rule != UNUSED_IGNORE.name:
            plan = attrs.evolve(plan, deed=Deed.IGNORE)
            ignoring.append(Offer(f"Ignore {rule} here", QUICK_FIX, plan, solves))
    yield from (*wider.values(), *ignoring)


def _findings_in(buffer: Buffer, selection: types.Range) -> Iterator[tuple[Part, Diagnostic]]:
    """Those on the lines of the selection, since a cursor often rests in the indentation."""
    top, bottom = sorted((selection.start.line, selection.end.line))
    if bottom > top and selection.end.character == 0:
        bottom -= 1
    start, (last, text) = buffer.parts.line(top)[0], buffer.parts.line(bottom)
    for part in buffer.parts.between(start, last):
        low, high = (offset - buffer.parts.start_of(part) for offset in (start, last + len(text)))
        for found in diagnostics.shown(buffer, part):
            if found.span.start <= high and found.span.end >= low:
                yield part, found


def _for_function(buffer: Buffer, part: Part) -> Iterator[Offer]:
    if part.chunk.name is None:
        return
    plan = Plan(buffer.uri, buffer.revision, Deed.OPTIMIZE, buffer.parts.start_of(part))
    if _may_gain(buffer, [part]):
        yield Offer(f"Optimize {printable(part.chunk.name)}", REWRITE, plan)
    for title in part.report.refactorings:
        yield Offer(title, REWRITE, attrs.evolve(plan, deed=Deed.REFACTOR, label=title))


async def _action(
    server: Server, buffer: Buffer, offer: Offer, context: types.CodeActionContext
) -> Json:
    title, kind, plan, solves = offer
    command = {"title": title, "command": APPLY, "arguments": [plan]}
    if not server.client.takes_action_literals:
        return command
    action: Json = {"title": title, "kind": kind}
    if solves is not None:
        action["diagnostics"] = [solves]
    if plan.deed is Deed.FIX:
        action["isPreferred"] = True
    if server.client.resolves_edits:
        return {**action, "data": plan}
    if _can_wait(buffer, offer, context):
        return {**action, "command": command}
    return {**action, "edit": workspace_edit(server, buffer, await _edits(server, buffer, plan))}


def _can_wait(buffer: Buffer, offer: Offer, context: types.CodeActionContext) -> bool:
    """Whether an edit would take long, and may well not be wanted."""
    size = optimizing.size_at(buffer, offer.plan.offset)
    if offer.plan.deed is Deed.OPTIMIZE:
        return size > optimizing.QUICK and not (offer.kind == FIX_ALL and context.only)
    return size > SMALL and context.trigger_kind is types.CodeActionTriggerKind.Automatic


def _planned(server: Server, data: object) -> tuple[Buffer, Plan]:
    plan: Plan = server.protocol.structure(data, Plan)
    buffer = server.documents.find(plan.uri)
    if buffer is None:
        raise JsonRpcContentModified("the document has been closed")
    buffer.require(plan.revision)
    return buffer, plan


async def _edits(server: Server, buffer: Buffer, plan: Plan) -> Encoded | None:
    part = None if plan.offset is None else buffer.parts.at(plan.offset)
    if part is None or plan.deed is Deed.OPTIMIZE:
        return await optimizing.run(server, buffer, optimizing.task_for(buffer, part, plan.rule))
    if plan.deed is Deed.FIX:
        await server.paced(buffer.document.analyse_with_callees(part), buffer)
    rewrite = _rewrite(buffer, part, plan)
    server.log_faults(rewrite.faults, show=True)
    return fine_edits(buffer.document, buffer.positions, rewrite.edits, buffer.focus)


def _rewrite(buffer: Buffer, part: Part, plan: Plan) -> Rewrite:
    """No edits if the finding has gone since, because more is known of a callee."""
    document, base = buffer.document, buffer.parts.start_of(part)
    if plan.deed is Deed.REFACTOR:
        text = document.module.refactored(part.chunk.text, plan.label or "")
        return rewrite_of(document, part, Outcome(text))
    for found in part.report.diagnostics:
        is_there = base + found.span.start == plan.offset
        if is_there and (found.rule, found.message) == (plan.rule, plan.label):
            if plan.deed is Deed.FIX:
                return fix_diagnostic(document, part, found)
            suppressions = Suppressions(document.format, part.chunk.text)
            start, end, text = suppressions.addition(found.rule, found.span)
            return Rewrite([TextEdit(base + start, base + end, text)], [])
    return Rewrite([], [])
