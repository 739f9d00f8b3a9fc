import { unserved } from "@/lib/http/sources/unserved";

export { postIngestion as POST } from "@/lib/http/sources/langfuse";

export const { GET, PUT, PATCH, DELETE } = unserved;
