import { route } from "@/lib/http/route";
import { diskUse, measureDiskUse } from "@/lib/runs/storage/disk-use";

export const GET = route({ response: diskUse }, ({ viewer }) => measureDiskUse(viewer));
