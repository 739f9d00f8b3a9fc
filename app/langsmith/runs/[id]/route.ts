export { sendOne as PATCH } from "@/lib/http/sources/langsmith";
