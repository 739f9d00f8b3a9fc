import { adminRoute } from "@/lib/http/admin-route";
import { diskUse, measureDiskUse } from "@/lib/features/retention/disk-use";

export const GET = adminRoute({ response: diskUse }, ({ viewer }) => measureDiskUse(viewer));
