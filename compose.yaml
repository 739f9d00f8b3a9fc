# Runglass on PostgreSQL, behind Caddy, which gets and renews the TLS certificate. See docs/deployment.md.
name: runglass

services:
  runglass:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      RUNGLASS_URL: https://${RUNGLASS_DOMAIN:?set it to the site's host name}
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
