# pbem behind Caddy. docs/server.md has the steps.
services:
  pbem:
    build: { context: ., dockerfile: Containerfile }
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      FORWARDED_ALLOW_IPS: "*" # only Caddy can reach it, and says who each visitor is
    volumes: [data:/data]
    logging: &rotated
      options: { max-size: 10m, max-file: "5" }
  caddy:
    image: docker.io/library/caddy:2
    restart: unless-stopped
    depends_on: [pbem]
    ports: ["80:80", "443:443"]
    configs: [{ source: caddyfile, target: /etc/caddy/Caddyfile }]
    volumes: [data:/data] # its certificates go in /data/caddy
    logging: *rotated
configs:
  caddyfile:
    content: |
      ${DOMAIN:?write DOMAIN=games.example.org in the file .env} {
        encode gzip
        reverse_proxy pbem:8080
      }
volumes:
  data:
