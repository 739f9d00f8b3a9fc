export { exportTraces as POST } from "@/lib/http/sources/otlp";
