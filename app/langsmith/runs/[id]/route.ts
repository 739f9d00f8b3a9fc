import { unserved } from "@/lib/http/sources/unserved";

export { sendOne as PATCH } from "@/lib/http/sources/langsmith";

export const { GET, POST, PUT, DELETE } = unserved;
