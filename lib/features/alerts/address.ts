// Which addresses an alert may reach. Without this, whoever sets one could call services behind the firewall.
import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { BlockList, isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { Refusal } from "../../errors/refusal";

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true });

function isIn(range: string, address: string): boolean {
  const [network = "", bits] = range.split("/");
  const familyOf = (ip: string): "ipv4" | "ipv6" => (isIP(ip) === 6 ? "ipv6" : "ipv4");
  if (isIP(network) === 0) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits ?? (isIP(network) === 6 ? 128 : 32)), familyOf(network));
  return list.check(address, familyOf(address));
}

function isPublic(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.range() !== "unicast") return false;
  // The library takes these for public: the range for benchmarks, and all of IPv6 that is not yet given out.
  return parsed.kind() === "ipv6" ? isIn("2000::/3", address) : !isIn("198.18.0.0/15", address);
}

/**
 * Where to connect for a URL. It refuses a name if any of its addresses is private and not `allowed`. Connect to these
 * and never look the name up again, since its second answer may differ.
 */
export async function addressesOf(url: URL, allowed: readonly string[], resolve: Resolver): Promise<LookupAddress[]> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const addresses = isIP(host) === 0 ? await resolve(host) : [{ address: host, family: isIP(host) }];
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  if (allowed.includes(url.hostname) || allowed.includes(`${url.hostname}:${port}`)) return addresses;
  if (addresses.every(({ address }) => isPublic(address) || allowed.some((range) => isIn(range, address))))
    return addresses;
  throw new Refusal(
    400,
    "private_address",
    `${url.hostname} is a private or link-local address, or leads to one. To send alerts there, add it to RUNGLASS_ALERT_HOSTS.`,
  );
}
