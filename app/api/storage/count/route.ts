import { adminRoute } from "@/lib/http/admin-route";
import { countForDeletion, deletionCount } from "@/lib/features/retention/matches";
import { selection } from "@/lib/features/retention/selection";

// A POST, so that an end user's name stays out of addresses and of a proxy's log.
export const POST = adminRoute({ body: selection, response: deletionCount }, ({ viewer, body }) =>
  countForDeletion(viewer, body),
);
