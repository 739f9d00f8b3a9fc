import * as z from "zod";
import { route } from "@/lib/http/route";
import { agentName, renameAgent } from "@/lib/features/connect/agents";

export const PATCH = route(
  { params: z.object({ project: z.string(), id: z.string() }), body: z.object({ name: agentName }) },
  ({ viewer, params, body }) => renameAgent(viewer, params.project, params.id, body.name),
);
