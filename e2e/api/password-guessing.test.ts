import { afterAll, beforeAll, expect, test } from "vitest";
import { must, Office, Session, tokenIn } from "../support/office";
import { PASSWORD, Site } from "../support/site";

let site: Site;
let office: Office;
beforeAll(async () => {
  site = await Site.start({ RUNGLASS_TRUSTED_PROXIES: "127.0.0.1, 10.0.0.0/8" });
  office = await Office.open(site);
});
afterAll(() => site.close());

/** A browser whose requests come with this `X-Forwarded-For`. */
class Forwarded extends Session {
  constructor(
    email: string,
    private readonly hops: string,
    url = site.url,
  ) {
    super(url, email);
  }

  override fetch(path: string, init: RequestInit = {}) {
    return super.fetch(path, { ...init, headers: { "x-forwarded-for": this.hops } });
  }
}

/** Makes the one wrong password so far count as many, which spares the slow hashes. */
function multiply(which: "own" | "client" | "address", count: number) {
  const rows = { own: `"address" <> "key"`, client: `"address" IS NULL`, address: `"address" = "key"` }[which];
  return site.sql(`UPDATE "PasswordFailure" SET "count" = ${count} WHERE ${rows}`);
}

async function newPerson() {
  await site.sql(`DELETE FROM "PasswordFailure"`);
  return (await site.member(null)).email;
}

test("ten wrong passwords slow their sender, in a burst and on every instance, and not the owner", async () => {
  const email = await newPerson();
  const known = new Forwarded(email, "192.0.2.1, 10.0.0.2");
  expect(await known.signIn()).toBeNull();

  // What the guesser writes in front of the proxies' entries is not believed.
  const guesses = Array.from({ length: 13 }, (_, n) => new Forwarded(email, `198.51.100.${n}, 192.0.2.1, 10.0.0.2`));
  const errors = await Promise.all(guesses.map((guesser) => guesser.signIn("wrong")));
  expect(errors.filter((error) => error === "CredentialsSignin")).toHaveLength(10);
  expect(await new Forwarded(email, "192.0.2.1").signIn()).toBe("too_many_attempts");

  expect(await new Forwarded(email, "192.0.2.7, 10.0.0.2").signIn()).toBeNull();
  expect(await known.signIn()).toBeNull();

  const second = await Site.start({ RUNGLASS_DATA: site.dataDir, DATABASE_URL: site.env.DATABASE_URL });
  try {
    expect(await new Forwarded(email, "192.0.2.1", second.url).signIn()).toBe("too_many_attempts");
  } finally {
    await second.close();
  }

  const { url } = await office.admin("POST", `users/${email}/reset`);
  await must(site.anonymous.send("POST", "/api/join", { token: tokenIn(url), password: PASSWORD }));
  expect(await new Forwarded(email, "192.0.2.1").signIn()).toBeNull();
});

test("the wait ends, and the next one is longer", async () => {
  const guesser = new Forwarded(await newPerson(), "192.0.2.1");
  const wait = () => site.sql(`UPDATE "PasswordFailure" SET "lastAt" = "lastAt" - 31000`);
  await guesser.signIn("wrong");
  await multiply("own", 10);
  await wait();
  expect(await guesser.signIn("wrong")).toBe("CredentialsSignin");
  await wait();
  expect(await guesser.signIn("wrong")).toBe("too_many_attempts");
});

test("behind two proxies, a client that tries many addresses stops only itself and its own /64", async () => {
  const email = await newPerson();
  await new Forwarded("someone@example.com", "2001:db8::1, 10.0.0.2").signIn("wrong");
  await multiply("client", 100);
  expect(await new Forwarded(email, "2001:db8::2, 10.0.0.2").signIn()).toBe("too_many_attempts");
  expect(await new Forwarded(email, "2001:db8:1::1, 10.0.0.2").signIn()).toBeNull();
});

test("when many clients guess at one address, each has one try, and so has the owner", async () => {
  const email = await newPerson();
  const guesser = new Forwarded(email, "192.0.2.1");
  await guesser.signIn("wrong");
  await multiply("address", 50);
  expect(await guesser.signIn("wrong")).toBe("too_many_attempts");
  expect(await new Forwarded(email, "192.0.2.2").signIn()).toBeNull();
});
