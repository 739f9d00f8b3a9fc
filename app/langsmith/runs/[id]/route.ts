import { hosted } from "@/lib/http/sources/hosted";

export const PATCH = hosted("sendOne");
