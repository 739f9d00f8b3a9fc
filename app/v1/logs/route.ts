import { unserved } from "@/lib/http/sources/unserved";

export { exportLogs as POST } from "@/lib/http/sources/otlp";

export const { GET, PUT, PATCH, DELETE } = unserved;
