import asyncio

import pytest

from nucleate.schemas.backoff import Backoff, RetryGuard


def test_the_delay_doubles_up_to_its_limit_and_starts_again_after_a_reset():
    backoff = Backoff(100, 500)
    assert [backoff.fail() for _ in range(5)] == [100, 200, 400, 500, 500]
    assert backoff.delay(10**6) == 500
    assert not backoff.due
    backoff.reset()
    assert backoff.due
    assert backoff.fail() == 100


def test_a_guard_retries_until_the_attempt_succeeds_and_warns_once(caplog):
    errors, retries = [OSError(), OSError()], []

    async def attempt(result):
        if errors:
            raise errors.pop()
        return result

    guard = RetryGuard("Reading", on_retry=lambda: retries.append(1))
    assert asyncio.run(guard.retry(attempt, "read")) == "read"
    assert (len(retries), guard.failing) == (2, False)
    assert [record.levelname for record in caplog.records].count("WARNING") == 1


@pytest.mark.parametrize(("only", "error"), [((OSError,), KeyError), ((), asyncio.CancelledError)])
def test_a_guard_lets_other_errors_and_cancellation_through(only, error):
    async def attempt():
        raise error

    with pytest.raises(error):
        asyncio.run(RetryGuard("Reading", only).retry(attempt))
