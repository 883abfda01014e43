"""The limits of LuaJIT's allocation sinking, and why it gives up, in a Lua programmer's terms."""

from typing import Final

from ...ir import ops
from ...ir.code import Instr, defined_by
from ...ir.sinker import Cause, Sinker
from ...ir.values import Value, Var
from ...ir.wording import printable
from .lowering import mode_of, object_at

_ALL_FIELDS: Final = "give it all its keys in the constructor"
_CONSTANT_KEYS: Final = "use constant keys only, or locals instead"
_SHORTER_LIFE: Final = "declare its variable inside the loop, or carry its fields in locals"
_ITERATED: Final = "it is traversed with `pairs` or `next`; name its fields one by one instead"
_MEASURED: Final = (
    "its length is taken, by `#` or a function such as `table.insert`; keep the count in a local"
)
_BY_CALLEE: Final = {
    "lj_vm_next": _ITERATED,
    "lj_tab_keyindex": _ITERATED,
    "lj_tab_len": _MEASURED,
    "lj_tab_clear": "it is passed to `table.clear`",
    "lj_buf_puttab": "it is passed to `table.concat`; join the strings with `..` instead",
    "lj_cdata_setfin": "it has a finalizer, from `ffi.gc` or a `__gc` metamethod",
    "memcpy": "it is copied in bulk, as by `ffi.copy`; copy the fields that you need one by one",
    "memset": "it is filled in bulk, by `ffi.fill` or because it is large or of variable size; "
    "make it small, or allocate it once and reuse it",
}
_BY_OPCODE: Final = {
    "ALEN": _MEASURED,
    "CALLXS": "it is passed to a C function, which needs its address; "
    "allocate it once and reuse it",
    "TBAR": "a store into it has a write barrier, as happens in a later iteration than the one "
    "that made it, and under `-O-dse`; fill it where it is made",
    "XSNEW": "`ffi.string` reads its bytes; allocate it once and reuse it",
    "TMPREF": "it is passed to a library function that runs as a call",
}
_ENDINGS: Final = {
    "stitch": "at a function that LuaJIT does not compile; move that call out of the hot path",
    "interpreter": "and falls back to the interpreter",
    "return": "by returning; it can be sunk only if the caller is compiled into the same trace",
    "loop": "and starts over without a `LOOP`, as under `-O-loop`",
}
_LINKED: Final = (
    "and jumps to another trace; "
    "finish with it before the next inner loop, recursive call or iteration"
)


def _describe(cause: Cause, at: Instr, value: Value) -> str:
    match cause:
        case Cause.DERIVED:
            words = f"`{at.results[0].name}` points into it"
        case Cause.PAIRED:
            words = f"it goes round the loop in one variable with `{_other_side(at, value)}`"
        case Cause.USED:
            words = _use(at, value)
        case Cause.STORED:
            words = _storing(at)
        case Cause.INDEXED:
            words = f"it is written with {_key(value)}; {_CONSTANT_KEYS}"
        case Cause.MERGED if isinstance(value, Var) and value.definition.op is not ops.NEW:
            words = f"`{value.name}`, which comes from it, is kept from one iteration to the next"
        case Cause.MERGED:
            words = (
                f"the variable that takes it to the next iteration also holds "
                f"`{_other_side(at, value)}`, which is not made in the same way; "
                "carry its fields in locals instead"
            )
        case Cause.VARYING:
            words = (
                "it lives on into the next iteration, and holds "
                f"`{at.args[at.op is ops.NEW].name}`, which changes but is not itself carried "
                f"there; {_SHORTER_LIFE}"
            )
        case Cause.INHERITED:
            words = (
                "it went round the parent trace's loop, and a side trace sinks such an object "
                "only if it holds constants; carry its fields in locals instead"
            )
        case Cause.UNEVEN:
            words = (
                "it lives on into the next iteration, and holds a value, such as the loop counter, "
                f"that is carried there from some iterations only; {_SHORTER_LIFE}"
            )
    return printable(words)


def _use(at: Instr, value: Value) -> str:
    if at.op is ops.RETURN:
        ending = _ENDINGS.get(at.detail.strip().rpartition(" ")[2], _LINKED)
        return f"a variable still holds it when the trace ends {ending}"
    opcode, mode = _opcode(at), at.syntax.code.mode
    if words := _BY_CALLEE.get(mode) or _BY_OPCODE.get(opcode):
        return words
    if opcode.startswith("CALL"):
        return f"it is passed to `{mode}`, a part of LuaJIT's library that runs as a call"
    if opcode in ("HREF", "NEWREF") and value is at.args[1]:
        return "it is used as a table key, which needs its address"
    if opcode == "FLOAD":
        return _header_read(mode)
    if opcode == "HREFK":
        return f"the key `{at.args[1].name}` is searched for after it may have moved; {_ALL_FIELDS}"
    if opcode in ("ALOAD", "HLOAD", "XLOAD") or _made_by(value) == "HREF":
        return _read(value)
    if opcode in ("EQ", "NE"):
        return "it is compared by identity, which needs its address; compare its fields instead"
    if opcode == "ADD":
        return f"it is indexed with a value that is not constant; {_CONSTANT_KEYS}"
    return f"`{opcode}` needs its address"


def _header_read(field: str) -> str:
    if field == "tab.meta":
        return (
            "its metatable is looked up after another `setmetatable` or a call may have changed it"
        )
    if field.startswith("tab."):
        return f"its size is checked, as it grows or is indexed with a variable; {_ALL_FIELDS}"
    return f"its `{field}` is read"


def _read(address: Value) -> str:
    if any(isinstance(key, Var) for key in _keys(address)):
        return f"it is read with {_key(address)}; {_CONSTANT_KEYS}"
    if _made_by(address) == "ADD":
        return (
            "a field is read that LuaJIT cannot trace to a store, because of its type or of "
            "a store or call in between; keep the value in a local"
        )
    return (
        f"it is read with {_key(address)}, and LuaJIT cannot tell the value, because a store, "
        "a new key or a call in between may have changed it; keep the value in a local"
    )


def _storing(at: Instr) -> str:
    opcode = _opcode(at)
    if opcode == "CNEWI":
        return (
            f"a pointer into it is boxed as `{at.results[0].name}`, by a cast or by naming a "
            "struct or array inside it; use a flat struct"
        )
    if opcode == "USTORE":
        return "it is stored in an upvalue; keep it in a local of the running function"
    if opcode == "FSTORE":
        return "it becomes a metatable; make the metatable once, outside the hot code"
    if opcode == "XSTORE":
        return "its address is stored in C memory"
    holder = object_at(at.args[1])
    if _made_by(holder) in ("TNEW", "TDUP"):
        return (
            f"it is stored in the table `{holder.name}`, and what is stored is never sunk, "
            "even if its holder is; put its fields in that table instead"
        )
    if _made_by(holder) == "FLOAD" and mode_of(holder).endswith(".env") and _keys(at.args[1]):
        return f"it is stored in the global `{_keys(at.args[1])[0].name}`; make that a local"
    return (
        f"it is stored in the table `{holder.name}` with {_key(at.args[1])}, where it outlives "
        "the trace; store its fields, or reuse the object that is there"
    )


def _key(address: Value) -> str:
    keys = _keys(address)
    if not keys:
        return "a key that is not constant"
    return f"the {'variable key' if isinstance(keys[0], Var) else 'key'} `{keys[0].name}`"


def _keys(address: Value) -> list[Value]:
    step = defined_by(address, ops.OFFSET)
    return step.args[1:] if step else []


def _other_side(phi: Instr, value: Value) -> str:
    return phi.args[value.name == phi.args[0].name].name


def _opcode(instr: Instr) -> str:
    name: str = instr.syntax.code.opcode.name
    return name


def _made_by(value: Value) -> str:
    return _opcode(value.definition) if isinstance(value, Var) else ""


SINKER: Final = Sinker("LuaJIT", frozenset({ops.SIGNED_TO_FLOAT}), 64, _describe)
