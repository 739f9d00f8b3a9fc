export { postEntries as POST } from "@/lib/http/sources/own";
