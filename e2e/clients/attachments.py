# Traces one call with a binary and a text attachment, and prints its id.
import sys

from langsmith import Client, get_current_run_tree, traceable
from langsmith.schemas import Attachment

client = Client(auto_batch_tracing=sys.argv[1] == "batched")


@traceable(client=client)
def read_scan(scan: Attachment, notes: Attachment):
    print(get_current_run_tree().id)
    return "read"


read_scan(
    Attachment(mime_type="application/pdf", data=bytes(range(256))),
    Attachment(mime_type="text/plain", data="Zürich invoice".encode()),
)
client.flush()
