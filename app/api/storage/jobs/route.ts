import { adminRoute } from "@/lib/http/admin-route";
import { jobList, listJobs } from "@/lib/store/jobs/progress";

export const GET = adminRoute({ response: jobList }, ({ viewer }) => listJobs(viewer));
