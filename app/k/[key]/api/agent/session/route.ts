import { hosted } from "@/lib/http/sources/hosted";

export const PATCH = hosted("closeSession");
export const POST = hosted("openSession");
