import functools
import inspect
from collections.abc import Awaitable, Callable
from typing import ParamSpec, TypeVar, cast

from ._generators import recorded_async_generator, recorded_generator
from ._guard import lock
from ._langchain.tree import enclosing_run
from ._record.span import StepKind
from ._step import Step
from ._trace import Trace, begin_step

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def _named(function: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]) -> dict[str, object]:
    try:
        arguments = inspect.signature(function).bind(*args, **kwargs).arguments
    except (TypeError, ValueError):
        return {"args": args, **kwargs}
    return {name: value for name, value in arguments.items() if name not in ("self", "cls")}


def recorded(
    function: Callable[Arguments, Returned], begin: Callable[[dict[str, object]], Step | Trace | None]
) -> Callable[Arguments, Returned]:
    """Each call begins a step or run, which the call's result or error ends. Both pass through unchanged."""

    @functools.wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        if (begun := begin(_named(function, args, kwargs))) is None:
            return function(*args, **kwargs)
        with begun:
            result = function(*args, **kwargs)
            begun.end(result)
            return result

    @functools.wraps(function)
    async def call_async(*args: Arguments.args, **kwargs: Arguments.kwargs) -> object:
        awaited = cast(Callable[..., Awaitable[object]], function)
        if (begun := begin(_named(function, args, kwargs))) is None:
            return await awaited(*args, **kwargs)
        with begun:
            result = await awaited(*args, **kwargs)
            begun.end(result)
            return result

    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        wrap = recorded_generator if inspect.isgeneratorfunction(function) else recorded_async_generator
        wrapped = wrap(function, lambda args, kwargs: begin(_named(function, args, kwargs)))
        return cast(Callable[Arguments, Returned], functools.wraps(function)(wrapped))
    return cast(Callable[Arguments, Returned], call_async) if inspect.iscoroutinefunction(function) else call


def step(
    name: str | None = None, *, kind: StepKind = "span", provider: str | None = None
) -> Callable[[Callable[Arguments, Returned]], Callable[Arguments, Returned]]:
    """Records each call of a function as a step of the run that it is called in. Outside a run it does nothing."""

    def decorate(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
        def begin(arguments: dict[str, object]) -> Step | None:
            with lock:
                recording = enclosing_run()
            if recording is None:
                return None
            return begin_step(recording, name or function.__name__, kind, arguments, provider)

        return recorded(function, begin)

    return decorate
