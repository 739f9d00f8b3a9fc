"""A generator's step lasts until its last item, but the code that reads the items is no part of it."""

from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import contextmanager
from typing import cast

from ._record.span import current
from ._step import Step
from ._trace import Trace

Begin = Callable[[tuple[object, ...], dict[str, object]], Step | Trace | None]


class _Progress:
    def __init__(self, begun: Step | Trace | None) -> None:
        self._begun = begun
        self._items: list[object] = []
        outside = current.get()
        if begun:
            begun.__enter__()
        self._inside = current.get()
        current.set(outside)

    @contextmanager
    def resumed(self) -> Iterator[None]:
        outside = current.get()
        current.set(self._inside)
        try:
            yield
        finally:
            self._inside = current.get()
            current.set(outside)

    def add(self, item: object) -> None:
        if self._begun:
            self._items.append(item)
        if isinstance(self._begun, Step) and isinstance(item, str):
            self._begun.text(item)

    def end(self) -> None:
        pieces = [item for item in self._items if isinstance(item, str)]
        if self._begun:
            self._begun.end("".join(pieces) if pieces and len(pieces) == len(self._items) else self._items)

    def fail(self, error: BaseException) -> None:
        if self._begun:
            self._begun.fail(error)


def recorded_generator(function: Callable[..., object], begin: Begin) -> Callable[..., object]:
    def call(*args: object, **kwargs: object) -> Generator[object, object, object]:
        items = cast(Generator[object, object, object], function(*args, **kwargs))
        progress = _Progress(begin(args, kwargs))
        sent: object = None
        thrown: BaseException | None = None
        while True:
            try:
                with progress.resumed():
                    item = items.send(sent) if thrown is None else items.throw(thrown)
            except StopIteration as stop:
                progress.end()
                return stop.value
            except BaseException as error:
                progress.fail(error)
                raise
            progress.add(item)
            try:
                sent, thrown = (yield item), None
            except BaseException as error:
                thrown = error

    return call


def recorded_async_generator(function: Callable[..., object], begin: Begin) -> Callable[..., object]:
    async def call(*args: object, **kwargs: object) -> AsyncGenerator[object, object]:
        items = cast(AsyncGenerator[object, object], function(*args, **kwargs))
        progress = _Progress(begin(args, kwargs))
        sent: object = None
        thrown: BaseException | None = None
        while True:
            try:
                with progress.resumed():
                    item = await (items.asend(sent) if thrown is None else items.athrow(thrown))
            except StopAsyncIteration:
                progress.end()
                return
            except BaseException as error:
                progress.fail(error)
                raise
            progress.add(item)
            try:
                sent, thrown = (yield item), None
            except GeneratorExit as error:
                # The loop may have closed it already, and then `athrow` would raise nothing.
                try:
                    with progress.resumed():
                        await items.aclose()
                finally:
                    progress.fail(error)
                raise
            except BaseException as error:
                thrown = error

    return call
