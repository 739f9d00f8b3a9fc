"""One connection to the site. It follows no redirect, which would take the key elsewhere."""

import json
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Literal
from urllib.parse import urlsplit

SILENCE_SECONDS = 30
MAX_REPLY_BYTES = 65536


@dataclass(frozen=True)
class Destination:
    site: str
    key: str


@dataclass(frozen=True)
class Reply:
    """`gap`: the site holds only `held` entries. `rejected`: something in the request is too large or malformed.
    `refused`: sending again cannot help. `misdirected`: what answered is not Runglass."""

    kind: Literal["taken", "gap", "rejected", "refused", "misdirected", "unreachable"]
    cause: str = ""
    held: int = 0


def _fields_in(body: bytes) -> dict[str, object]:
    try:
        fields = json.loads(body)
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


def _reply_of(site: str, status: int, body: bytes) -> Reply:
    fields = _fields_in(body)
    held, detail = fields.get("next"), fields.get("detail")
    if status == 201 or (status == 200 and (isinstance(held, int) or "id" in fields)):
        return Reply("taken")
    if status == 409 and isinstance(held, int):
        return Reply("gap", held=held)

    cause = f"{site} answered {status}" + (f" ({detail})." if detail else ".")
    if status in (401, 403):
        return Reply("refused", f"{cause} Check the key in RUNGLASS_KEY.")
    if status == 413 or (status == 400 and detail):
        return Reply("rejected", cause)
    if status >= 500 or status in (408, 429):
        return Reply("unreachable", cause)
    if status in (409, 410) or (status >= 400 and detail and "code" in fields):
        return Reply("refused", cause)
    return Reply("misdirected", f"{cause} That is not Runglass's reply: check the address in RUNGLASS_URL.")


class Connection:
    def __init__(self, destination: Destination) -> None:
        address = urlsplit(destination.site)
        kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
        self._http = kind(address.hostname or "", address.port, timeout=SILENCE_SECONDS)
        self._prefix = f"{address.path}/api/ingest/runs/"
        self._site = destination.site
        self._headers = {"authorization": f"Bearer {destination.key}", "content-type": "application/json"}

    def post(self, path: str, body: str) -> Reply:
        try:
            self._http.request("POST", self._prefix + path, body.encode(), self._headers)
            response = self._http.getresponse()
            reply = _reply_of(self._site, response.status, response.read(MAX_REPLY_BYTES))
        except (OSError, HTTPException, ValueError) as error:
            remedy = "Check the address in RUNGLASS_URL, and that the site is up."
            reply = Reply("unreachable", f"{self._site} cannot be reached ({error}). {remedy}")
        if reply.kind != "taken":
            self._http.close()
        return reply
