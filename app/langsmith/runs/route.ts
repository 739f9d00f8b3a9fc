export { sendOne as POST } from "@/lib/http/sources/langsmith";
