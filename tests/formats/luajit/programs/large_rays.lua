-- A ray tracer, once on tables and once on C structs.
local ffi = require("ffi")

local function render(vec)
  local function dot(a, b) return a.x * b.x + a.y * b.y + a.z * b.z end
  local function unit(a) return a * (1 / math.sqrt(dot(a, a))) end
  local spheres = {}
  for i = 1, 6 do
    spheres[i] = {centre = vec(i * 1.3 - 4, math.sin(i), 6 + i % 3), radius = 0.4 + i / 8, shine = i % 2 / 2}
  end
  local light = unit(vec(-1, 2, -1.5))

  local function intersect(ray, sphere)
    local to = sphere.centre - ray.from
    local along = dot(to, ray.towards)
    local square = sphere.radius ^ 2 - dot(to, to) + along * along
    if square < 0 or along < 1e-6 then return nil end
    local distance = along - math.sqrt(square)
    return {distance = distance, at = ray.from + ray.towards * distance, sphere = sphere}
  end

  local function nearest(ray)
    local best
    for _, sphere in ipairs(spheres) do
      local hit = intersect(ray, sphere)
      if hit and (not best or hit.distance < best.distance) then best = hit end
    end
    return best
  end

  local function shade(ray, depth)
    local hit = nearest(ray)
    if not hit then return vec(0.1, 0.2, 0.3 + ray.towards.y / 4) end
    local normal = unit(hit.at - hit.sphere.centre)
    local lit = nearest({from = hit.at, towards = light}) and 0 or math.max(0, dot(normal, light))
    local colour = vec(lit, lit, lit)
    if depth == 0 or hit.sphere.shine == 0 then return colour end
    local bounced = ray.towards - normal * (2 * dot(ray.towards, normal))
    return colour + shade({from = hit.at, towards = bounced}, depth - 1) * hit.sphere.shine
  end

  local total = vec(0, 0, 0)
  for y = 1, 60 do
    for x = 1, 80 do
      total = total + shade({from = vec(0, 0, 0), towards = unit(vec(x / 60 - 0.7, y / 60 - 0.5, 1))}, 2)
    end
  end
  return total.x
end

local function operators(vec)
  return {
    __add = function(a, b) return vec(a.x + b.x, a.y + b.y, a.z + b.z) end,
    __sub = function(a, b) return vec(a.x - b.x, a.y - b.y, a.z - b.z) end,
    __mul = function(a, k) return vec(a.x * k, a.y * k, a.z * k) end,
  }
end

local Table, Struct
local function in_table(x, y, z) return setmetatable({x = x, y = y, z = z}, Table) end
local function in_struct(x, y, z) return Struct(x, y, z) end
Table = operators(in_table)
Struct = ffi.metatype("struct { double x, y, z; }", operators(in_struct))
print(render(in_table))
jit.flush()
print(render(in_struct))
