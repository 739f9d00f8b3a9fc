import { unserved } from "@/lib/http/sources/unserved";

export { exportTraces as POST } from "@/lib/http/sources/otlp";

export const { GET, PUT, PATCH, DELETE } = unserved;
