import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ._decorators import Arguments, Returned, recorded, step
from ._delivery.courier import courier_for
from ._delivery.post import Destination
from ._guard import warn
from ._record.encode import plain_copy
from ._record.options import TraceOptions, merged
from ._record.recording import Recording
from ._trace import Trace

if TYPE_CHECKING:
    from typing_extensions import Unpack

DEFAULT_URL = "http://127.0.0.1:3000"
DEFAULT_BUFFER_BYTES = 128 * 1024 * 1024


def _site_of(url: str) -> str | None:
    try:
        address = urlsplit(url)
        is_site = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        return None
    return f"{address.scheme}://{address.netloc}{address.path.rstrip('/')}" if is_site and " " not in url else None


def _fault_of(site: str | None, key: str) -> str | None:
    if site is None:
        return "RUNGLASS_URL is not an address such as https://runglass.example.com"
    if not key:
        return "RUNGLASS_KEY is not set to an ingest key, which the project's Connect page makes"
    return None if re.fullmatch("[!-~]+", key) else "RUNGLASS_KEY has a character that no ingest key has"


class Runglass:
    """A client of one site. Clients with the same address and key share their buffer and their connections."""

    def __init__(
        self,
        *,
        url: str | None = None,
        key: str | None = None,
        buffer_bytes: int = DEFAULT_BUFFER_BYTES,
        **defaults: "Unpack[TraceOptions]",
    ) -> None:
        site = _site_of((url or os.environ.get("RUNGLASS_URL", "")).strip() or DEFAULT_URL)
        key = (os.environ.get("RUNGLASS_KEY", "") if key is None else key).strip()
        self._site, self._defaults = site or "", defaults
        if fault := _fault_of(site, key):
            warn(fault, f"{fault}. Nothing is traced.")
        self._courier = None if fault else courier_for(Destination(self._site, key), buffer_bytes)

    def trace(self, title: str | None = None, **options: "Unpack[TraceOptions]") -> Trace:
        """A new run, which begins with its first step."""
        for name in ({*self._defaults} | {*options}) - TraceOptions.__optional_keys__:
            warn(f"option {name}", f"A trace has no option {name}, so it is ignored.")
        return Trace(Recording(self._courier, title, plain_copy(merged(self._defaults, options))), self._site)

    def traced(
        self, title: str | None = None, **options: "Unpack[TraceOptions]"
    ) -> Callable[[Callable[Arguments, Returned]], Callable[Arguments, Returned]]:
        """Records each call of a function as a run, with the function's result as its answer."""

        def decorate(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
            named: TraceOptions = {"agent": self._defaults.get("agent") or function.__name__, **options}
            return recorded(step(named["agent"], kind="agent")(function), lambda _: self.trace(title, **named))

        return decorate

    def flush(self, timeout: float = 5) -> bool:
        """Waits until the site holds all that was recorded so far. Gives False, and never raises, if it does not."""
        return self._courier is not None and self._courier.flush(timeout)
