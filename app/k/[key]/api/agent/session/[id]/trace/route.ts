export { postStep as POST } from "@/lib/http/sources/proviras";
