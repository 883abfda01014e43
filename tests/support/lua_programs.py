"""Random Lua programs whose hot loops make, fill, carry, read and leak tables and C data."""

import re
from random import Random

PRELUDE = """\
local ffi = require("ffi")
ffi.cdef("size_t strlen(const char *); typedef struct { double x, y; } point;")
local P, Buffer = ffi.typeof("point"), ffi.typeof("int[4]")
local Box = ffi.typeof("struct { point a; point *p; int n; }")
local pool, out, keys, up = ffi.new("point[8]"), {false, false}, {"x", "y", "z"}, false
local Class = {}
Class.__index = Class
function Class:size() return (self.x or 0) + 1 end
local function keep(value) up = value end
local clear = require("table.clear");
"""
HOLE = re.compile(r"\b[TNS]\b|(?<!ffi\.)\bC\b")
"""A table, a number, a statement or a struct."""
NUMBERS = [
    *("i", "i", "i * 0.5", "i + 1", "1", "2.5", "s", "n", "n * 3", "k", "k * 1.5", "old"),
    *("(T.x or 0)", "(T.x or 0) + 1", "(T[1] or 0) + 2", "C.x + 1", "C.y", "math.sin(k)"),
]
STATEMENTS = [
    *("T = {}", "T = {N, N}", "T = {x = N, y = N}", "T = {x = N}", "T = {1, 2, x = N}", "T = T"),
    *("T = {x = T.x}", "T = setmetatable({x = N}, Class)", "T, T = T, T", "t = {x = N}", "t = {N}"),
    *("T.x = N", "T.z = N", "T[1] = N", "T[3] = N", "T[i % 2 + 1] = N", "T[keys[i % 3 + 1]] = N"),
    *("T.inner = T", "T.name = 'a' .. i", "T.y = nil", "T.c = C", "s = s + N", "n = n + 1"),
    *("old = N", "s = s + #T", "s = s + (T[i % 2 + 1] or 0)", "s = s + (T.w or 0)", "clear(T)"),
    *(
        "out[1] = T",
        "G = T",
        "keep(T)",
        "keep(C)",
        "out[2] = C",
        "table.insert(t, N)",
        "do local set = {[T] = 1} end",
    ),
    *(
        "if T == T then n = n + 1 end",
        "for _ in pairs(T) do n = n + 1 end",
        "s = s + Class.size(T)",
    ),
    *("if getmetatable(T) then n = n + 1 end", "s = s + select('#', T, C)", "os.clock()"),
    *("C = P(N, N)", "C = P(N, N)", "c = P(N)", "C = P(C)", "C = C", "C.x = N", "C = pool[i % 8]"),
    *("w = w + 1", "w = w * 3 + i", "w, v = v, w", "v = w", "v = ffi.cast('int64_t', N)"),
    *("do local q = Buffer(); q[i % 4] = 1; s = s + q[1] end", "pool[1] = C"),
    *("do local q = Box(); q.a.x = N; q.n = i; s = s + q.a.x end", "p = pool + i % 8", "p = p + 0"),
    *("do local q = Box(); q.p = pool; s = s + #ffi.string(q, 2) end", "s = s + p.x"),
    "do local q = ffi.new('char[?]', i % 5 + 2); s = s + tonumber(ffi.C.strlen(q)) end",
    *("if i % 7 == 0 then S else S end", "if i > 150 then S end", "if i > 999 then S end"),
    *("for j = 1, 3 do S end", "for j = 1, i % 90 do s = s + j end"),
]


def program(seed, loops=12):
    random = Random(seed)

    def fill(template):
        choices = {"T": "abt", "C": "dec", "N": NUMBERS, "S": STATEMENTS}
        return HOLE.sub(lambda hole: fill(random.choice(choices[hole[0]])), template)

    pieces = [PRELUDE]
    for _ in range(loops):
        body = "; ".join(fill("S") for _ in range(random.randint(1, 8)))
        pieces.append(
            "(function(k)\n"
            "  local a, b, d, e, p = {x = 1}, {1}, P(), P(), pool + 1\n"
            "  local s, n, old, w, v = 0, 0, 0, 1LL, 2LL\n"
            "  for i = 1, 300 do\n"
            f"    local t, c = {{x = i}}, P(i); {body}\n"
            "  end\n"
            "  return a, b, d, e, p, s, n, old, w, v\n"
            "end)(7);\n"
        )
    return "".join(pieces)
