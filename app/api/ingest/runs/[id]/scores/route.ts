import { unserved } from "@/lib/http/sources/unserved";

export { postScore as POST } from "@/lib/http/sources/own";

export const { GET, PUT, PATCH, DELETE } = unserved;
