import { unserved } from "@/lib/http/sources/unserved";

export { register as POST } from "@/lib/http/sources/proviras";

export const { GET, PUT, PATCH, DELETE } = unserved;
