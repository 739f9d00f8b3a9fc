import { grantTerms, setGrant } from "@/lib/access/grants";
import { adminRoute } from "@/lib/http/admin-route";

export const PUT = adminRoute({ body: grantTerms }, ({ viewer, body }) => setGrant(viewer, body));
