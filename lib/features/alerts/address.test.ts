import { expect, test } from "vitest";
import { addressesOf } from "./address";

// Nothing here opens a connection, or asks a real resolver.
const resolvingTo =
  (...addresses: string[]) =>
  async () =>
    addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
const HOOK = new URL("https://hooks.example.com/a");
const PUBLIC = "93.184.215.14";

test.each([
  "127.0.0.1",
  "10.1.2.3",
  "172.16.0.1",
  "192.168.1.1",
  "169.254.10.10",
  "100.64.0.1",
  "0.0.0.0",
  "::1",
  "fe80::1",
  "fd00::1",
  "::ffff:10.0.0.1",
  "64:ff9b::a00:1",
])("a name that leads to %s is refused, whatever else it leads to", async (address) => {
  await expect(addressesOf(HOOK, [], resolvingTo(PUBLIC, address))).rejects.toThrow("RUNGLASS_ALERT_HOSTS");
});

test.each(["http://127.1/", "http://0x7f000001/", "http://[::ffff:127.0.0.1]/"])(
  "%s is known for loopback",
  async (url) => {
    await expect(addressesOf(new URL(url), [], resolvingTo(PUBLIC))).rejects.toThrow("private");
  },
);

test("a public address passes, and so does a private one that is listed by name, port or range", async () => {
  expect(await addressesOf(HOOK, [], resolvingTo(PUBLIC))).toEqual([{ address: PUBLIC, family: 4 }]);
  for (const listed of ["hooks.example.com", "hooks.example.com:443", "10.0.0.0/8"])
    expect(await addressesOf(HOOK, [listed], resolvingTo("10.1.2.3"))).toHaveLength(1);
  for (const listed of ["example.com", "hooks.example.com:80", "10.0.0.0/16"])
    await expect(addressesOf(HOOK, [listed], resolvingTo("10.1.2.3"))).rejects.toThrow("private");
});
