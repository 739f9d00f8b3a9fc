"""Programs with no framework. The one named on the command line runs, and prints its runs' ids."""

import asyncio
import sys
import threading
from contextlib import aclosing, suppress

from runglass import Runglass, step

runglass = Runglass()


class Unprintable:
    def __str__(self):
        raise RuntimeError


def blocks():
    loop = {"ratio": float("nan"), "big": 2**70, (1, 2): {3}, "odd": Unprintable(), "half": "\ud83d"}
    loop["self"] = loop
    with runglass.trace("Summarise", agent="Triage Agent") as run:
        print(run.run_id)
        with run.step("plan", input=loop), run.step("small-1", kind="model", input="Hi") as call:
            call.text("Good ")
            call.text("morning")
            call.usage(input=9, output=2, cache_read=4)
        run.end("Good morning")


def decorators():
    @step(kind="tool")
    async def get_ticket(number):
        if number == 2:
            raise KeyError(number)
        return f"Ticket {number}"

    @runglass.traced("Summarise")
    async def triage(numbers):
        tickets = await asyncio.gather(*map(get_ticket, numbers), return_exceptions=True)
        return tickets[0]

    print(asyncio.run(get_ticket(3)), asyncio.run(triage([1, 2])), sep=",")


def generators():
    @step(kind="tool")
    def look_up():
        return 19

    @step(kind="model")
    def write():
        yield "It is "
        yield f"{look_up()} C"

    @step()
    async def count():
        yield 1
        yield 2

    @runglass.traced("Streams")
    async def streamer():
        for piece in write():
            look_up()
            yield piece
        async with aclosing(count()) as numbers:
            await anext(numbers)

    async def read():
        return [piece async for piece in streamer()]

    print(*asyncio.run(read()), sep=",")


def locked():
    """One thread records a value whose text needs a lock, while the thread that has the lock records a step."""
    held, is_wanted = threading.Lock(), threading.Event()

    class Pool:
        def __str__(self):
            is_wanted.set()
            return "free" if held.acquire(timeout=5) else "deadlocked"

    with runglass.trace("Locks") as run:
        other = threading.Thread(target=lambda: run.step("read", input=Pool()).end(10**5000))
        with held:
            other.start()
            is_wanted.wait()
            run.step("refill").end()
        other.join()
    print(run.run_id)


def uncaught():
    run = runglass.trace("Crashes")
    print(run.run_id)
    run.step("work")
    raise ValueError("out of stock")


def cancellations():
    for reason in (None, object(), "Too slow"):
        error = asyncio.CancelledError(*filter(None, [reason]))
        with suppress(asyncio.CancelledError), runglass.trace("Cancelled") as run:
            print(run.run_id, end=",")
            raise error


def many(count=40, size=20_000):
    client = Runglass(buffer_bytes=int(sys.argv[2]))
    with client.trace("Many") as run:
        for index in range(count):
            run.step("read", kind="tool").end("x " * (size if index else size * 5))
    print(run.run_id, client.flush(float(sys.argv[3])), sep=",")


globals()[sys.argv[1]]()
