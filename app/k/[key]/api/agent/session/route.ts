import { unserved } from "@/lib/http/sources/unserved";

export { closeSession as PATCH, openSession as POST } from "@/lib/http/sources/proviras";

export const { GET, PUT, DELETE } = unserved;
