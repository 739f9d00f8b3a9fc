import { unserved } from "@/lib/http/sources/unserved";

export { deleteFeedback as DELETE, patchFeedback as PATCH } from "@/lib/http/sources/langsmith";

export const { GET, POST, PUT } = unserved;
