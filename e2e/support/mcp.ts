import type { Client } from "./client";

export const MCP_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };

export function toolCall(name: string, args: object) {
  return { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } };
}

/** The reply as it was sent, which the protocol's own client would parse first. */
export function callTool(client: Client, name: string, args: object) {
  return client.text("/mcp", { method: "POST", headers: MCP_HEADERS, body: JSON.stringify(toolCall(name, args)) });
}
