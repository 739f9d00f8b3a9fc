import { completeSetup, firstAdmin } from "@/lib/access/setup";
import { publicRoute } from "@/lib/http/route";

export const POST = publicRoute({ body: firstAdmin }, ({ body }) => completeSetup(body));
