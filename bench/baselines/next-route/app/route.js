// Tells the benchmark that the server is up.
export function GET() {
  return new Response();
}
