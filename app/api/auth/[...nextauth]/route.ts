import NextAuth from "next-auth";
import { NextRequest } from "next/server";
import { MIB } from "@/lib/errors/limits";
import { Refusal } from "@/lib/errors/refusal";
import { authOptions } from "@/lib/http/auth-options";
import { readText, releaseBody } from "@/lib/http/body";
import { requireOwnHost } from "@/lib/http/gate";
import { problemResponse } from "@/lib/http/problem";
import { withSignInRefusal } from "@/lib/http/sign-in-refusal";

async function handle(request: NextRequest, context: { params: Promise<{ nextauth: string[] }> }): Promise<Response> {
  try {
    requireOwnHost(request.headers.get("host"));
    // That action would let anyone write to the server's log.
    if ((await context.params).nextauth[0] === "_log") throw new Refusal(404, "not_found", "There is no such address.");
    // next-auth would read a body of any size.
    const { url, method, headers } = request;
    const body = method === "POST" ? await readText(request, MIB) : undefined;
    const bounded = new NextRequest(url, { method, headers, body });
    const response = await withSignInRefusal(async () => NextAuth(bounded, context, await authOptions()));
    response.headers.set("Cache-Control", "no-store");
    return response;
  } catch (error) {
    return problemResponse(error);
  } finally {
    releaseBody(request);
  }
}

export { handle as GET, handle as POST };
