import { unserved } from "@/lib/http/sources/unserved";

export { postEntries as POST } from "@/lib/http/sources/own";

export const { GET, PUT, PATCH, DELETE } = unserved;
