-- Encodes, tokenizes and parses documents, and prints while it is traced.
local buffer = require("string.buffer")
local ESCAPES = {['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n"}

local function encode(value, out)
  if type(value) == "table" then
    local is_list = #value > 0
    out[#out + 1] = is_list and "[" or "{"
    for key, item in pairs(value) do
      if not is_list then out[#out + 1] = '"' .. key .. '": ' end
      encode(item, out)
      out[#out + 1] = ", "
    end
    out[#out] = is_list and "]" or "}"
  elseif type(value) == "string" then
    out[#out + 1] = '"' .. (ESCAPES[value] or value) .. '"'
  else
    out[#out + 1] = tostring(value)
  end
  return out
end

local function token(text, at)
  while text:byte(at) == 32 do at = at + 1 end
  local first = text:sub(at, at)
  if first == '"' then
    local close = text:find('"', at + 1, true)
    return {kind = "atom", value = text:sub(at + 1, close - 1), after = close + 1}
  elseif first >= "0" and first <= "9" then
    local digits = text:match("^[%d.]+", at)
    return {kind = "atom", value = tonumber(digits), after = at + #digits}
  end
  return {kind = first, after = at + 1}
end

local function parse(text, at)
  local next_ = token(text, at)
  if next_.kind == "atom" then return next_.value, next_.after end
  local is_list, result = next_.kind == "[", {}
  repeat
    local key, after = #result + 1, next_.after
    if not is_list then
      local name = token(text, after)
      key, after = name.value, token(text, name.after).after
    end
    result[key], after = parse(text, after)
    next_ = token(text, after)
  until next_.kind ~= ","
  return result, next_.after
end

local function sum(...)
  local all, total = {...}, 0
  for i = 1, select("#", ...) do total = total + all[i] end
  return total
end

local length, out = 0, buffer.new()
for i = 1, 300 do
  local document = {id = i, tags = {"a;b", "c" .. i}, at = {x = i / 4, y = sum(i, 2, 3)}}
  local again = parse(table.concat(encode(document, {})), 1)
  length = length + #again.tags + again.at.x
  if i % 40 == 0 then io.write(("%04d so far "):format(i)) end
end

for i = 1, 300 do
  local link = {name = "n" .. i, id = i}
  local attribute = '<a name="' .. link.name .. (i > 200 and '" id="' or '" 0001 "') .. link.id
  out:reset():put(attribute:upper(), ("-"):rep(i % 3)):putf("%5.2f %s", i, link.name)
  out:encode(i % 2 == 0 and link or {i})
  length = length + #out + #out:get(3)
end

local twice = load("return function(p)\n return {p[1] * 2} end")()
local numbers = coroutine.wrap(function()
  for i = 1, math.huge do coroutine.yield({i}) end
end)
for i = 1, 300 do length = length + twice({i})[1] + select(2, pcall(twice, {1}))[1] end
for _ = 1, 300 do length = length + twice(numbers())[1] end
print(length)
