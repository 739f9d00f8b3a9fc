import { unserved } from "@/lib/http/sources/unserved";

export const { GET, POST, PUT, PATCH, DELETE } = unserved;
