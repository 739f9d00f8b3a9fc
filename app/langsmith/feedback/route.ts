import { unserved } from "@/lib/http/sources/unserved";

export { postFeedback as POST } from "@/lib/http/sources/langsmith";

export const { GET, PUT, PATCH, DELETE } = unserved;
