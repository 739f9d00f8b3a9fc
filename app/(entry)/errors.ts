const PROVIDER_FAILED =
  "Single sign-on did not finish. Try again; if it keeps failing, the server's log has the cause.";

const WORDS = new Map([
  ["CredentialsSignin", "That email address and password do not match an account."],
  [
    "too_many_attempts",
    "Too many wrong passwords came from here. Wait a little and try again, or ask an admin for a reset link.",
  ],
  ["email_unverified", "Your identity provider gave no verified email address. Verify it there, and try again."],
  ["not_invited", "You have not been invited to this site. Use your work account, or ask an admin for an invitation."],
  [
    "account_unmanaged",
    "That Google account is not managed by the organisation in its address. Use your work account.",
  ],
  [
    "identity_mismatch",
    "Your address belongs here to another account at the identity provider. Ask an admin to reset your single sign-on.",
  ],
  ["user_disabled", "Your account is disabled. Ask an admin."],
  ["disk_full", "The server's disk is full, so the sign-in cannot be stored. Whoever runs the server must make room."],
  ["unavailable", "The database is busy or out of reach. Try again in a moment."],
  ["OAuthSignin", "The identity provider cannot be reached. Try again; if it keeps failing, tell an admin."],
  [
    "provider_refused",
    "The sign-in was declined at the identity provider. If you did not decline it, ask an admin to allow you this site there.",
  ],
  [
    "sign_in_stale",
    "That sign-in took too long, was overtaken by another tab's, or began at another address of this site. Try again from here.",
  ],
  ["OAuthCallback", PROVIDER_FAILED],
  ["Callback", PROVIDER_FAILED],
]);

/** The refusals whose words ask for another account. */
export function isWrongAccount(code: unknown): boolean {
  return code === "not_invited" || code === "account_unmanaged";
}

/** Only our own words, since the code can come from an address that anyone may write. */
export function signInError(code: unknown): string {
  return WORDS.get(String(code)) ?? "The sign-in failed. Try again in a moment.";
}
