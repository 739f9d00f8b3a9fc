const config = { serverExternalPackages: ["libsql"] };

export default config;
