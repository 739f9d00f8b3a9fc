import { hosted } from "@/lib/http/sources/hosted";

export const POST = hosted("postBatch");
