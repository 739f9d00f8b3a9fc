export { register as POST } from "@/lib/http/sources/proviras";
