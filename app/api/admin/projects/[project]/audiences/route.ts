import * as z from "zod";
import { audiences, audiencesChange, readAudiences, setAudiences } from "@/lib/access/audiences";
import { adminRoute } from "@/lib/http/admin-route";

const params = z.object({ project: z.string() });

export const GET = adminRoute(
  { summary: "Read a project's open labels, embedding origins and approvers", params, response: audiences },
  ({ viewer, params }) => readAudiences(viewer, params.project),
);

export const PATCH = adminRoute(
  {
    summary: "Open or close labels, and name embedding origins and approvers",
    params,
    body: audiencesChange,
    response: audiences,
  },
  ({ viewer, params, body }) => setAudiences(viewer, params.project, body),
);
