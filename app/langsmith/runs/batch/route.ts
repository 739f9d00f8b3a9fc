export { postBatch as POST } from "@/lib/http/sources/langsmith";
