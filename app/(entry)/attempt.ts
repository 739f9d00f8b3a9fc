import { signIn } from "next-auth/react";
import { replaceQuery } from "../_ui/query";

/** Signs in, and first takes the last attempt's error out of the address, where Back would find it again. */
export const attemptSignIn: typeof signIn = (...attempt) => {
  replaceQuery({ error: null });
  return signIn(...attempt);
};
