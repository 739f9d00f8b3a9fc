import { asObject, asString, isObject, type Json, type JsonObject } from "../../json/value";
import { unwrapJson } from "../../outline/conversation/parts";
import { contextOf, tagsOf } from "../context";
import type { Context } from "../fact";
import { isEmpty, labelTextOf, wordOf } from "../fields";
import type { Attributes } from "./attributes";
import type { Origin } from "./wire";

/** Each library has its own place for an application's free-form metadata. */
const METADATA = [
  "ai.telemetry.metadata",
  "ai.settings.context",
  "ai.settings.runtimeContext",
  "traceloop.association.properties",
  "langsmith.metadata",
  "langfuse.observation.metadata",
  "langfuse.trace.metadata",
  "mastra.metadata",
];
const OF_METADATA = new RegExp(`^(${METADATA.join("|").replaceAll(".", "\\.")})(\\.|$)`);

const THREAD = [
  "gen_ai.conversation.id",
  "session.id",
  "langfuse.session.id",
  "gcp.vertex.agent.session_id",
  "spring.ai.chat.client.conversation.id",
];
const USER = ["user.id", "enduser.id", "langfuse.user.id"];
const TAGS = ["tag.tags", "logfire.tags", "langfuse.trace.tags", "mastra.tags"];
const NAMELESS = /^unknown_service|^(?:OTLPResourceNoServiceName|(?:missing|empty)-service-name)$/;
const LIBRARY_SERVICES = new Set<Json | undefined>(["strands-agents", "laminar-tracer-resource", "voltagent"]);

/** Sentry names every service for its runtime, and gives its own version as the service's. */
const isSentrys = (resource: Attributes): boolean => resource.get("service.namespace") === "sentry";

/** The SDKs call a service `unknown_service:<program>` until it is given a name. Jaeger has names of its own for none. */
export function serviceOf({ resource }: Origin): string | undefined {
  const name = wordOf(resource.get("service.name"));
  return NAMELESS.test(name ?? "") || (name === "node" && isSentrys(resource)) ? undefined : name;
}

export function takeMetadata(attributes: Attributes): JsonObject {
  let metadata = asObject(attributes.json("metadata"));
  const places = new Set([...attributes.keys()].flatMap((key) => OF_METADATA.exec(key)?.[1] ?? []));
  for (const place of places) {
    const whole = unwrapJson(attributes.get(place) ?? null);
    if (isObject(whole)) attributes.delete(place);
    metadata = { ...metadata, ...asObject(whole), ...asObject(attributes.tree(`${place}.`)) };
  }
  return metadata;
}

/** Any span may be the only one to name the thread or the user. The rest is read from a top span alone. */
export function takeContext(attributes: Attributes, metadata: JsonObject, resource: Attributes | null): Context {
  const free = isEmpty(metadata) ? {} : contextOf(metadata);
  // The AI SDK spells an object in its context with dots, as in `user.id`.
  const idOf = (holder: string): string | undefined => labelTextOf(asObject(metadata[holder]).id);
  const who = {
    thread_id: labelTextOf(attributes.take(...THREAD)) ?? free.thread_id ?? idOf("session") ?? idOf("thread"),
    user: labelTextOf(attributes.take(...USER)) ?? free.user ?? idOf("user"),
  };
  if (resource === null) return who;

  const environment = resource.get("deployment.environment.name") ?? resource.get("deployment.environment");
  // Mastra gives its own version as the service's, and so do the libraries that name the service after themselves.
  const isFrameworks =
    LIBRARY_SERVICES.has(resource.get("service.name")) ||
    isSentrys(resource) ||
    resource.get("telemetry.sdk.name") === "@mastra/otel-exporter";
  const version = isFrameworks ? undefined : resource.get("service.version");
  return {
    thread_id: who.thread_id ?? labelTextOf(resource.get("session.id")),
    user: who.user,
    tags: tagsOf(attributes.json(...TAGS) ?? asString(attributes.get("langsmith.span.tags"))?.split(", ")) ?? free.tags,
    environment: attributes.word("langfuse.environment") ?? free.environment ?? wordOf(environment),
    release: attributes.word("langfuse.release") ?? free.release ?? labelTextOf(version),
    metadata: free.metadata,
  };
}
