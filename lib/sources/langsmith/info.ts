/**
 * The reply to `GET /info`, which chooses the clients' transport. It is multipart, since they drop attachments from
 * JSON batches, and with zstd, since Python's client otherwise warns at every start.
 * Python's upload thread dies if any key of `batch_ingest_config` is missing.
 */
export const SERVER_INFO = {
  version: "0.12.0",
  instance_flags: { gzip_body_enabled: true, zstd_compression_enabled: true },
  batch_ingest_config: {
    use_multipart_endpoint: true,
    size_limit: 100,
    size_limit_bytes: 20 * 1024 * 1024,
    scale_up_qsize_trigger: 1000,
    scale_up_nthreads_limit: 16,
    scale_down_nempty_trigger: 4,
  },
};
