# Runglass on PostgreSQL, behind Caddy, which gets and renews the TLS certificate. See docs/deployment.md.
name: runglass

services:
  runglass:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      RUNGLASS_URL: https://${RUNGLASS_DOMAIN:?set it to the site's host name}
      # Only Caddy can reach this service, from an address in the private ranges that Docker gives its networks.
      RUNGLASS_TRUSTED_PROXIES: ${RUNGLASS_TRUSTED_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
      DATABASE_URL: postgresql://runglass@postgres/runglass
      # Apart from the address, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a long random password}
    volumes:
      - secrets:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: runglass
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=runglass]
      interval: 5s

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${RUNGLASS_DOMAIN}", --to, "runglass:3000"]
    ports:
      - 80:80
      - 443:443
    volumes:
      - certificates:/data
    depends_on:
      - runglass

volumes:
  secrets:
  database:
  certificates:
