import * as z from "zod";
import { route } from "@/lib/http/route";
import { connection, connectionOf } from "@/lib/features/connect/connection";

export const GET = route(
  {
    params: z.object({ project: z.string() }),
    query: z.object({ key: z.string().max(100).optional() }),
    response: connection,
  },
  ({ viewer, params, query }) => connectionOf(viewer, params.project, query.key),
);
