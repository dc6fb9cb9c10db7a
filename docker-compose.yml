# Claimdesk on PostgreSQL and Redis.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
#   echo "CLAIMDESK_SECRET_KEY=$(openssl rand -hex 32)" >> .env
#   docker compose up --build --detach
#   docker compose exec web claimdesk user add NAME --role admin --role lead
#
# To reach it from other machines, put an HTTPS proxy in front, and set CLAIMDESK_URL and
# CLAIMDESK_TRUSTED_PROXIES in .env.
name: claimdesk

x-claimdesk: &claimdesk
  build: .
  init: true
  environment:
    CLAIMDESK_SECRET_KEY: ${CLAIMDESK_SECRET_KEY:?set it in .env}
    CLAIMDESK_TIME_ZONE: ${CLAIMDESK_TIME_ZONE:-UTC}
    CLAIMDESK_URL: ${CLAIMDESK_URL:-http://127.0.0.1:8000}
    DATABASE_URL: postgres://claimdesk@postgres/claimdesk
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env} # Apart, so that it needs no URL escaping.
    REDIS_URL: redis://redis:6379/0
    # Optional: each is passed on if .env or the shell sets it. See docs/operating.md.
    CLAIMDESK_TRUSTED_PROXIES:
    CLAIMDESK_WEBHOOK_PRIVATE_HOSTS:
    CLAIMDESK_S3_BUCKET:
    CLAIMDESK_S3_ACCESS_KEY:
    CLAIMDESK_S3_SECRET_KEY:
    CLAIMDESK_S3_ENDPOINT:
    CLAIMDESK_S3_REGION:
    CLAIMDESK_SSO_ISSUER:
    CLAIMDESK_SSO_CLIENT_ID:
    CLAIMDESK_SSO_CLIENT_SECRET:
    CLAIMDESK_SSO_MAPPING:
    CLAIMDESK_SSO_LABEL:
    CLAIMDESK_SSO_SCOPES:
    CLAIMDESK_SSO_GROUPS_CLAIM:
    CLAIMDESK_SSO_NAME_CLAIM:
    CLAIMDESK_CHECK_MODEL:
    CLAIMDESK_LLM:
    CLAIMDESK_LLM_URL:
    CLAIMDESK_LLM_KEY:
    CLAIMDESK_LLM_TIMEOUT:
    OPENAI_API_KEY:
    ANTHROPIC_API_KEY:
  volumes:
    - data:/data # The original files. Back it up together with the database.

x-running: &running
  <<: *claimdesk
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  migrate:
    <<: *claimdesk
    command: claimdesk migrate
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *running
    command: gunicorn reviewer.site.wsgi --bind 0.0.0.0:8000 --workers 2 --threads 4
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/healthz")

  worker:
    <<: *running
    command: claimdesk worker

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: claimdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it first sets itself up, it answers on its socket only.
      test: pg_isready --host 127.0.0.1 --username claimdesk
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing is saved: the outbox in PostgreSQL holds every job.
    command: [redis-server, --maxmemory-policy, noeviction, --save, ""]
    healthcheck:
      test: redis-cli ping
      interval: 2s
      retries: 30

volumes:
  data:
  database:
