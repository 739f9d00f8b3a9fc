// Each route is served under /api, where an agent id is the credential, and under /k/{key}/api.
import { requireIngestKey } from "../../access/tokens";
import { MIB } from "../../errors/limits";
import { asString, type JsonObject } from "../../json/value";
import { keyOfAgent, registerAgent, senderOf } from "../../features/connect/agents";
import { readFields } from "../../sources/proviras/session";
import { readBody } from "../body";
import { replyToOne, sourceRoute, type Protocol } from "./source-route";

function agentIdOf(request: Request): string | null {
  return request.headers.get("x-agent-id");
}

const PROVIRAS: Protocol = {
  source: "proviras",
  identify: async (request, params) => ({
    key: await (params.key === undefined ? keyOfAgent(agentIdOf(request)) : requireIngestKey(params.key)),
    secrets: [params.key, agentIdOf(request)],
  }),
};

// A registration has its key in its body, which is therefore read before the caller is known.
const registrations = new WeakMap<Request, JsonObject>();

const REGISTRATION: Protocol = {
  source: "proviras",
  async identify(request, params) {
    const fields = readFields(await readBody(request, MIB));
    registrations.set(request, fields);
    return { key: await requireIngestKey(params.key ?? asString(fields.userId)?.trim() ?? null), secrets: [] };
  },
};

export const register = sourceRoute(REGISTRATION, async ({ request, key }) =>
  Response.json({ agentId: await registerAgent(key, registrations.get(request) ?? {}) }),
);

export const openSession = sourceRoute(PROVIRAS, async ({ request, key, store }) => {
  const receipt = await store({ name: "proviras_opening", sender: await senderOf(key, agentIdOf(request)) });
  return replyToOne(receipt, { sessionId: receipt.runId });
});

export const closeSession = sourceRoute(PROVIRAS, async ({ store }) => {
  const receipt = await store({ name: "proviras_closing" });
  return replyToOne(receipt, { sessionId: receipt.runId });
});

export const postStep = sourceRoute(PROVIRAS, async ({ params, store }) => {
  const receipt = await store({ name: "proviras_step", sessionId: params.id ?? "" });
  return replyToOne(receipt, { traceId: receipt.stepId });
});
