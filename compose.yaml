# docs/course-site.md and docs/operating.md say how to use this.
x-studybot: &studybot
  build: .
  restart: unless-stopped
  stop_grace_period: 100s
  volumes:
    - ${COURSE:-./corpus}:/course
    - data:/data
  environment: &environment
    STUDYBOT_MODEL: ${MODEL:-}
    STUDYBOT_ALLOW_HOST: ${SERVER_NAME:-}
    STUDYBOT_ALLOW_KEYLESS: ${ALLOW_KEYLESS:-false}
    STUDYBOT_BEHIND_PROXY: "true" # Docker's own, at least
    STUDYBOT_MOUNTED_FROM: ${COURSE:-./corpus} # so that another folder at /course doesn't get this one's keys
    STUDYBOT_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16 # Docker's own networks

x-scaled: &scaled
  <<: *studybot
  profiles: [scale]
  volumes:
    - ${COURSE:-./corpus}:/course
    - models:/data/models
  environment:
    <<: *environment
    STUDYBOT_DATABASE_URL: postgresql://studybot:${POSTGRES_PASSWORD:-studybot}@postgres/studybot
    STUDYBOT_DECODER_URL: ${DECODER_URL:-}

x-replica: &replica
  <<: *scaled
  command: [studybot, serve, --host, 0.0.0.0]
  depends_on:
    indexer: { condition: service_healthy }

services:
  studybot:
    <<: *studybot
    ports: ["127.0.0.1:8000:8000"]
    healthcheck: &ready
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 20m

  gpu:
    <<: *studybot
    profiles: [gpu]
    build:
      context: .
      args: { TORCH_INDEX: "https://pypi.org/simple" }
    ports: ["127.0.0.1:8001:8000"]
    healthcheck: *ready
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  postgres:
    image: postgres:17
    profiles: [scale]
    restart: unless-stopped
    environment:
      POSTGRES_USER: studybot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-studybot} # it publishes no port
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, studybot]
      interval: 5s

  indexer:
    <<: *scaled
    command: [studybot, index, /course, --allow-empty, --watch]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, studybot, status]
      interval: 30s
      start_period: 60m

  replica-1:
    <<: *replica
    healthcheck: *ready

  replica-2:
    <<: *replica
    healthcheck: *ready

  nginx:
    image: nginxinc/nginx-unprivileged:stable-alpine
    profiles: [scale]
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on:
      replica-1: { condition: service_healthy, restart: true }
      replica-2: { condition: service_healthy, restart: true }

volumes:
  data:
  models:
  postgres:
