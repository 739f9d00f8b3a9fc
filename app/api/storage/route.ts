import { adminRoute } from "@/lib/http/admin-route";
import { diskUse, measureDiskUse } from "@/lib/runs/storage/disk-use";

export const GET = adminRoute({ response: diskUse }, ({ viewer }) => measureDiskUse(viewer));
