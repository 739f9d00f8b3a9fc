import { unserved } from "@/lib/http/sources/unserved";
import { SERVER_INFO } from "@/lib/sources/langsmith/info";

// It needs no key: a client that is refused here falls back to a transport that it was not offered.
export function GET(): Response {
  return Response.json(SERVER_INFO);
}

export const { POST, PUT, PATCH, DELETE } = unserved;
