import contentDisposition from "content-disposition";
import { NO_STORE } from "./problem";

/** A download. Whatever an agent wrote in it, a browser saves it and never shows or runs it. */
export function attachment(
  name: string,
  content: AsyncIterable<Uint8Array>,
  type = "application/octet-stream",
): Response {
  const chunks = content[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await chunks.return?.()),
  });
  return new Response(body, {
    headers: {
      ...NO_STORE,
      "Content-Type": type,
      "Content-Disposition": contentDisposition(name, { fallback: name.replace(/[^\w .-]/g, "_") }),
      "Content-Security-Policy": "sandbox",
      "X-Content-Type-Options": "nosniff",
    },
  });
}
