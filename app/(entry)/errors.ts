const PROVIDER_FAILED =
  "Single sign-on did not finish. Try again; if it keeps failing, the server's log has the cause.";

const WORDS = new Map([
  ["CredentialsSignin", "That email address and password do not match an account."],
  ["too_many_attempts", "Too many wrong passwords. Try again in 15 minutes, or ask an admin for a reset link."],
  ["email_unverified", "Your identity provider gave no verified email address. Verify it there, and try again."],
  ["domain_not_allowed", "Addresses of your domain cannot sign in here. Use your work account, or ask an admin."],
  ["user_disabled", "Your account is disabled. Ask an admin."],
  ["OAuthSignin", "The identity provider cannot be reached. Try again; if it keeps failing, tell an admin."],
  ["OAuthCallback", PROVIDER_FAILED],
  ["Callback", PROVIDER_FAILED],
]);

/** Only our own words, since the code can come from an address that anyone may write. */
export function signInError(code: unknown): string {
  return WORDS.get(String(code)) ?? "The sign-in failed. Try again in a moment.";
}
