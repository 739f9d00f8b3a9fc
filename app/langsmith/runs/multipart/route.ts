export { postMultipart as POST } from "@/lib/http/sources/langsmith";
