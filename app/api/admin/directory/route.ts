import { directory, readDirectory } from "@/lib/access/directory";
import { adminRoute } from "@/lib/http/admin-route";

export const GET = adminRoute({ response: directory }, ({ viewer }) => readDirectory(viewer));
