-- Keep a snapshot unless a later one is there, and announce it in the same step.
-- KEYS: the space's hash. ARGV: store, generation, position, body, channel, notice.
local held = redis.call('HMGET', KEYS[1], 'store', 'generation', 'position')
if held[1] == ARGV[1] then
    local generation, position = tonumber(ARGV[2]), tonumber(ARGV[3])
    local held_generation, held_position = tonumber(held[2]), tonumber(held[3])
    if held_generation > generation or (held_generation == generation and held_position >= position) then
        return 0
    end
end
redis.call('HSET', KEYS[1], 'store', ARGV[1], 'generation', ARGV[2], 'position', ARGV[3], 'body', ARGV[4])
redis.call('PUBLISH', ARGV[5], ARGV[6])
return 1
