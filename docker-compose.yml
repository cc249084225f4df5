# SciAnnot for a team. docs/administrators.md explains it. To start:
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env && docker compose up
name: sciannot

x-sciannot: &sciannot
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://sciannot@postgres/sciannot
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis/0
    SCIANNOT_URL: ${SCIANNOT_URL:-http://localhost:8000}
    # Passed on from .env, where it has them.
    SCIANNOT_ALLOWED_HOSTS:
    SCIANNOT_TIME_ZONE:
    SCIANNOT_BACKUPS:
    SCIANNOT_TRAIN_MINUTES:
    SCIANNOT_LOG_LEVEL:
    SCIANNOT_SECRET_KEY:
    SCIANNOT_S3_BUCKET:
    AWS_ENDPOINT_URL:
    AWS_DEFAULT_REGION:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
  volumes:
    - data:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 60s

x-model-worker: &model-worker
  <<: *sciannot
  command: [worker, model]
  healthcheck:
    <<: *health
    test: [CMD, sciannot, worker, model, --check]

services:
  web:
    <<: *sciannot
    command: [web, --bind, "0.0.0.0:8000"]
    ports:
      # Loopback only: other machines come in through an HTTPS proxy.
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://localhost:8000/healthz')"]

  general-worker:
    <<: *sciannot
    command: [worker, general]
    healthcheck:
      <<: *health
      test: [CMD, sciannot, worker, general, --check]

  model-worker: *model-worker

  gpu-worker:
    <<: *model-worker
    profiles: [gpu]
    build:
      context: .
      args:
        TORCH_INDEX: https://pypi.org/simple
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sciannot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, sciannot]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # It only carries wake-up calls. Jobs are rows in PostgreSQL, so there is nothing to keep.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 12

volumes:
  data:
  database:
