-- Trees, a heap, hashes, complex numbers, and objects at the edge of LuaJIT's limits.
local ffi, bit, new = require("ffi"), require("bit"), require("table.new")

local function tree(depth)
  return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)}
end
local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end

local function push(heap, item)
  local at = #heap + 1
  while at > 1 and heap[bit.rshift(at, 1)].cost > item.cost do
    heap[at], at = heap[bit.rshift(at, 1)], bit.rshift(at, 1)
  end
  heap[at] = item
end

local total, heap = size(tree(10)), new(64, 0)
for i = 1, 2000 do push(heap, {cost = math.random(1000), place = {i % 50, math.floor(i / 50)}}) end
table.sort(heap, function(a, b) return a.cost < b.cost end)

local hash, bytes = 0xcbf29ce484222325ULL, ffi.new("uint8_t[?]", 4096)
for i = 0, 4095 do
  bytes[i] = bit.bswap(bit.rol(i, 7)) % 251
  hash = bit.bxor(hash, bytes[i]) * 0x100000001b3ULL
  if hash % 11 == 0 then hash = hash / 3 + bit.bnot(hash) end
end

local Complex = ffi.typeof("complex")
for row = 1, 40 do
  for column = 1, 40 do
    local c, z, turns = Complex(column / 20 - 1.5, row / 20 - 1), Complex(), 0
    while turns < 40 and z.re * z.re + z.im * z.im < 4 do
      z, turns = Complex(z.re * z.re - z.im * z.im + c.re, 2 * z.re * z.im + c.im), turns + 1
    end
    total = total + turns
  end
end

local Owned = ffi.metatype("struct { volatile int id; }", {__gc = function() end})
for i = 1, 200 do total = total + Owned(i).id + math.ldexp(math.min(i, 9), 2) + math.abs(-i) end

-- A store that is too far from its allocation to name it.
local far = {"local s = 0 for i = 1, 200 do local t = {x = i}"}
for i = 1, 130 do far[#far + 1] = ("s = s * %d.5 + i"):format(i) end
load(table.concat(far, " ") .. " t.y = s if i > 999 then G = t end end", "=far")()

-- An invariant value that takes ever more steps to show as one.
for steps = 58, 68 do
  local text = "local k, p = ... for i = 1, 200 do p = {k" .. (" * 1.5"):rep(steps) .. "} end return p"
  load(text, "=deep")(total)
end
print(total, hash)
