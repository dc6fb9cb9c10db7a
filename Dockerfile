FROM python:3.11-slim AS build
RUN python -m venv /opt/claimdesk
# Such as llm,ocr,s3.
ARG EXTRAS=""
COPY . /source
RUN /opt/claimdesk/bin/pip install --no-cache-dir --constraint /source/constraints.txt \
    "/source${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim
# A new volume takes its owner and mode from this folder.
RUN useradd --uid 10001 --create-home claimdesk && install -d -o claimdesk -m 700 /data
COPY --from=build /opt/claimdesk /opt/claimdesk
ENV PATH=/opt/claimdesk/bin:$PATH CLAIMDESK_DATA=/data PYTHONUNBUFFERED=1
# By number, so that an orchestrator can tell that it is not root.
USER 10001
WORKDIR /home/claimdesk
VOLUME /data
EXPOSE 8000
# On its own, the image runs on SQLite. docker-compose.yml runs it on PostgreSQL and Redis.
CMD ["claimdesk", "serve", "--host", "0.0.0.0"]
