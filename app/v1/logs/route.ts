export { exportLogs as POST } from "@/lib/http/sources/otlp";
