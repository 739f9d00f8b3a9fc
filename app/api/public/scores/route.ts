import { unserved } from "@/lib/http/sources/unserved";

export { postLangfuseScore as POST } from "@/lib/http/sources/langfuse";

export const { GET, PUT, PATCH, DELETE } = unserved;
