import * as z from "zod";
import { audiences, audiencesChange, setAudiences } from "@/lib/access/audiences";
import { adminRoute } from "@/lib/http/admin-route";

export const PATCH = adminRoute(
  {
    summary: "Open or close labels, and name embedding origins and approvers",
    params: z.object({ project: z.string() }),
    body: audiencesChange,
    response: audiences,
  },
  ({ viewer, params, body }) => setAudiences(viewer, params.project, body),
);
