export { closeSession as PATCH, openSession as POST } from "@/lib/http/sources/proviras";
