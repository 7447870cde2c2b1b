ARG PYTHON_VERSION=3.12

# The full image has a compiler, for platforms on which a dependency has no wheel.
FROM python:${PYTHON_VERSION}-bookworm AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/nucleate/venv \
    UV_PYTHON_DOWNLOADS=never \
    UV_COMPILE_BYTECODE=1 \
    UV_NO_CACHE=1
WORKDIR /source
COPY pyproject.toml README.md LICENSE NOTICE ./
RUN uv sync --no-dev --no-install-project
COPY . .
RUN uv sync --no-dev --no-editable
# The model's files may be written private to root, and the worker is not root.
RUN /opt/nucleate/venv/bin/python -c \
    "from pathlib import Path; from nucleate.language.model import load_encoder; load_encoder('minilm', cache=Path('/opt/nucleate/cache'))" \
    && chmod -R a+rX /opt/nucleate/cache

FROM python:${PYTHON_VERSION}-slim-bookworm
RUN useradd --create-home --uid 10001 nucleate
COPY --from=build /opt/nucleate /opt/nucleate
ENV PATH=/opt/nucleate/venv/bin:$PATH \
    NUCLEATE_CACHE=/opt/nucleate/cache \
    PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/nucleate
HEALTHCHECK --interval=5s --timeout=3s --start-period=60s --retries=3 \
    CMD find /tmp/heartbeat -newermt '30 seconds ago' | grep -q .
ENTRYPOINT ["nucleate"]
CMD ["worker", "--heartbeat", "/tmp/heartbeat"]
