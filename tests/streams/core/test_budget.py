import random
from concurrent.futures import ThreadPoolExecutor

from nucleate.streams.core.cache import LruCache, MemoryBudget


def test_what_was_used_least_recently_goes_first_from_whichever_cache():
    budget = MemoryBudget(40)
    spaces, indexes = LruCache(budget), LruCache(budget)
    for name in "ada", "tom":
        spaces.put(name, name, 10)
        indexes.put(name, name, 10)
    assert spaces.get("ada") == "ada"
    spaces.put("eve", "eve", 10)
    assert ("ada" in spaces, "ada" in indexes, "tom" in spaces) == (True, False, True)
    assert budget.used_bytes == 40


def test_a_space_and_its_index_that_are_too_large_together_both_stay_until_others_are_used():
    budget = MemoryBudget(10)
    spaces, indexes = LruCache(budget), LruCache(budget)
    spaces.put("ada", "space", 100)
    indexes.put("ada", "index", 100)
    assert (spaces.get("ada"), indexes.get("ada")) == ("space", "index")
    spaces.put("tom", "space", 1)
    indexes.put("tom", "index", 1)
    assert budget.used_bytes == 2


def test_what_is_put_again_or_dropped_is_counted_once():
    budget = MemoryBudget(100)
    cache, other = LruCache(budget), LruCache(budget)
    other.put("ada", "other", 1)
    cache.put("ada", "old", 10)
    cache.put("ada", "new", 20)
    assert budget.used_bytes == 21
    cache.drop(["nobody"])
    cache.drop()
    assert (budget.used_bytes, other.get("ada")) == (1, "other")


def test_threads_evict_from_each_others_caches_and_the_count_stays_right():
    budget = MemoryBudget(50)

    def use(seed):
        cache, chance = LruCache(budget), random.Random(seed)
        for name in chance.choices("abcdefghijklmnopqrst", k=5000):
            assert cache.get(name) in (None, (seed, name))
            cache.put(name, (seed, name), chance.randint(1, 10))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(use, range(4)))
    assert budget.used_bytes == sum(budget.sizes.values()) <= 50
