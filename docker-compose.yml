# Claimdesk on PostgreSQL and Redis. docs/operating.md has the steps, and those for HTTPS.
#
#   touch .env && chmod 600 .env
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
#   echo "CLAIMDESK_SECRET_KEY=$(openssl rand -hex 32)" >> .env
#   docker compose up --build --detach
#   docker compose exec web claimdesk user add NAME --role admin --role lead
name: claimdesk

x-claimdesk: &claimdesk
  build:
    context: .
    args:
      EXTRAS: ${EXTRAS:-}
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  environment:
    CLAIMDESK_SECRET_KEY: ${CLAIMDESK_SECRET_KEY:?set it in .env}
    CLAIMDESK_TIME_ZONE: ${CLAIMDESK_TIME_ZONE:-UTC}
    CLAIMDESK_URL: ${CLAIMDESK_URL:-http://127.0.0.1:8000}
    DATABASE_URL: postgres://claimdesk@postgres/claimdesk
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env} # Apart, so that it needs no URL escaping.
    REDIS_URL: redis://redis:6379/0
    WEB_CONCURRENCY: ${WEB_CONCURRENCY:-2}
    # Optional: each is passed on if .env or the shell sets it. See docs/operating.md.
    CLAIMDESK_TRUSTED_PROXIES:
    CLAIMDESK_TOKEN_RATE:
    CLAIMDESK_METRICS_TOKEN:
    CLAIMDESK_LOG_FORMAT:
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
    - data:/data # The files, unless they are in a bucket.

x-running: &running
  <<: *claimdesk
  restart: unless-stopped
  stop_grace_period: 40s # To finish the requests and short jobs that have begun.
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
    command: gunicorn --config python:reviewer.site.gunicorn --bind 0.0.0.0:8000
    deploy:
      replicas: ${WEB_REPLICAS:-1}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/readyz")
      interval: 10s
      timeout: 10s
      start_period: 30s

  # These two exit if any of their processes dies, and /readyz shows whether they are seen.
  worker:
    <<: *running
    command: claimdesk worker --no-schedule
    deploy:
      replicas: ${WORKER_REPLICAS:-1}

  scheduler:
    <<: *running
    command: claimdesk scheduler

  # Only one container can publish a port, so this one does, for any number of web servers.
  balancer:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports:
      - 127.0.0.1:8000:8080
    configs:
      - { source: balancer, target: /etc/nginx/conf.d/default.conf }
    depends_on:
      web: { condition: service_healthy }
    healthcheck:
      test: wget -q -O /dev/null http://127.0.0.1:8080/healthz
      interval: 10s

  postgres:
    image: postgres:17
    restart: unless-stopped
    # By default, it would log a statement that failed, and its row, with all their text.
    command: >-
      postgres -c max_connections=200 -c log_min_error_statement=panic -c log_error_verbosity=terse
    shm_size: 256mb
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

configs:
  balancer:
    # It passes X-Forwarded headers on untouched, so it is not one of CLAIMDESK_TRUSTED_PROXIES.
    content: |
      server {
        listen 8080;
        # Both logs would show addresses, and a sign-in link is an address.
        access_log off;
        error_log stderr emerg;
        client_max_body_size 200m;
        resolver 127.0.0.11 valid=5s ipv6=off;
        location / {
          set $$web web:8000; # A variable, so that Docker is asked again as servers come and go.
          proxy_pass http://$$web;
          proxy_http_version 1.1;
          proxy_set_header Host $$http_host;
          proxy_connect_timeout 2s;
          proxy_read_timeout 300s;
        }
      }

volumes:
  data:
  database:
