import type { IncomingMessage } from "node:http";
import { BlockList, isIP, isIPv6 } from "node:net";
import ipaddr from "ipaddr.js";
import { settings } from "../site/settings";
import { singleton } from "../site/singleton";

const familyOf = (address: string): "ipv4" | "ipv6" => (isIPv6(address) ? "ipv6" : "ipv4");

const trustedProxies = singleton("trusted-proxies", () => {
  const proxies = new BlockList();
  for (const range of settings().trustedProxies) {
    const [address = "", prefix] = range.split("/");
    if (prefix === undefined) proxies.addAddress(address, familyOf(address));
    else proxies.addSubnet(address, Number(prefix), familyOf(address));
  }
  return proxies;
});

/** Some load balancers add the port. */
function withoutPort(hop: string): string {
  return hop.trim().replace(/^\[([^\]]*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
}

/** The nearest hop that is no trusted proxy. Whatever stands before it in `X-Forwarded-For` is its own word. */
export function clientAddressOf({ headers, socket }: IncomingMessage): string {
  const hops = headers["x-forwarded-for"]?.toString().split(",") ?? [];
  let client = socket.remoteAddress ?? "";
  while (hops.length > 0 && trustedProxies().check(client, familyOf(client))) client = withoutPort(hops.pop() ?? "");
  return client;
}

/** Whom to count a request against. One IPv6 subscriber has a whole /64. */
export function networkOf(address: string): string {
  return isIP(address) === 0 ? "unknown" : ipaddr.process(address).toByteArray().slice(0, 8).join(".");
}
