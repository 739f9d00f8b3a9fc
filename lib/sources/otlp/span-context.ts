import { asObject, type JsonObject } from "../../json/value";
import { contextOf, tagsOf } from "../context";
import type { Context } from "../fact";
import { isEmpty, labelOf, wordOf } from "../fields";
import type { Attributes } from "./attributes";

/** Each library has its own place for an application's free-form metadata. */
export function takeMetadata(attributes: Attributes): JsonObject {
  return {
    ...asObject(attributes.json("metadata")),
    ...asObject(attributes.tree("ai.telemetry.metadata.")),
    ...asObject(attributes.tree("traceloop.association.properties.")),
  };
}

/** Any span may be the only one to name the thread or the user. The rest is read from a top span alone. */
export function takeContext(attributes: Attributes, metadata: JsonObject, resource: Attributes | null): Context {
  const free = isEmpty(metadata) ? {} : contextOf(metadata);
  const who = {
    thread_id: labelOf(attributes.take("gen_ai.conversation.id", "session.id")) ?? free.thread_id,
    user: labelOf(attributes.take("user.id", "enduser.id")) ?? free.user,
  };
  if (resource === null) return who;

  const environment = resource.get("deployment.environment.name") ?? resource.get("deployment.environment");
  return {
    thread_id: who.thread_id ?? labelOf(resource.get("session.id")),
    user: who.user,
    tags: tagsOf(attributes.json("tag.tags", "logfire.tags")) ?? free.tags,
    environment: free.environment ?? wordOf(environment),
    release: free.release ?? labelOf(resource.get("service.version")),
    metadata: free.metadata,
  };
}
