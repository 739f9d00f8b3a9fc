import { clearTab } from "./tab-storage";

export async function signOut(): Promise<undefined> {
  clearTab();
  // Loaded only now, since every page offers this.
  await (await import("next-auth/react")).signOut({ callbackUrl: "/" });
}
