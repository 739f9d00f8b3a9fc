export const MIB = 1024 * 1024;

export const MAX_REQUEST_BYTES = 64 * MIB;
export const MAX_PAYLOAD_BYTES = 32 * MIB;
export const MAX_OUTPUT_BYTES = 256 * MIB;
export const MAX_EVENTS_PER_RUN = 1_000_000;
export const MAX_JSON_DEPTH = 200;
