-- Makes points.jdump: luajit -O-sink -jdump=tisT,points.jdump points.lua
local sum = 0
for i = 1, 200 do
  local point = {x = i, y = 2} -- Never needed.
  local pair = {i, i} -- Needed, because of the length.
  sum = sum + point.x * point.y + #pair
end
