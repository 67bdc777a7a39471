-- Builds and walks trees, sieves primes, and joins, matches and sorts strings.
local rounds = tonumber(arg[1])

local function tree(depth)
  if depth == 0 then return {} end
  return { tree(depth - 1), tree(depth - 1) }
end

local function size(node)
  return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

local function primes_below(limit)
  local is_composite, primes = {}, {}
  for number = 2, limit do
    if not is_composite[number] then
      primes[#primes + 1] = number
      for multiple = number * number, limit, number do is_composite[multiple] = true end
    end
  end
  return primes
end

local total = 0
for round = 1, rounds do
  local words = {}
  for index, prime in ipairs(primes_below(20000)) do
    words[index] = string.format("%x-%d", prime * 2654435761 % 65521, round)
  end
  table.sort(words)
  for digits in table.concat(words, " "):gmatch("%d+") do total = total + #digits end
  total = total + size(tree(12))
end
print(total)
