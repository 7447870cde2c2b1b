name: nucleate

x-nucleate: &nucleate
  build: .
  init: true
  volumes:
    - settings:/settings:ro
  # The name by which a language model or a webhook on the host is reached.
  extra_hosts:
    - host.docker.internal:host-gateway
  environment:
    NUCLEATE_KAFKA: kafka:19092
    NUCLEATE_NEO4J: bolt://neo4j:7687
    NUCLEATE_NEO4J_USER: neo4j
    NUCLEATE_NEO4J_PASSWORD: ${NUCLEATE_NEO4J_PASSWORD:-nucleate-local}
    NUCLEATE_REDIS: redis://redis:6379/0
    NUCLEATE_CONFIG: /settings/nucleate.toml
    NUCLEATE_MODEL: ${NUCLEATE_MODEL:+/settings}
    NUCLEATE_HOSTS: ${NUCLEATE_HOSTS:+${NUCLEATE_HOSTS},serve}
    # Each is passed on if it is set. A default here would override the user's file.
    # A test fails unless every setting is listed.
    NUCLEATE_SPACE:
    NUCLEATE_ENCODER:
    NUCLEATE_CACHE_MIB:
    NUCLEATE_TIMERS:
    NUCLEATE_LOG_FORMAT:
    NUCLEATE_ENCRYPTION_KEY:
    NUCLEATE_CALENDAR:
    NUCLEATE_SOURCE:
    NUCLEATE_TOPIC_PREFIX:
    NUCLEATE_PARTITIONS:
    NUCLEATE_REPLICATION:
    NUCLEATE_RETENTION_DAYS:
    NUCLEATE_FAILOVER_SECONDS:
    NUCLEATE_WAIT_SECONDS:
    NUCLEATE_SERVER_KEY:
    NUCLEATE_ORIGINS:
    NUCLEATE_RATE_LIMIT:
    NUCLEATE_BODY_MIB:
    NUCLEATE_WEBHOOK:
    NUCLEATE_MCP_WITHOUT:
    NUCLEATE_LLM_URL:
    NUCLEATE_LLM_MODEL:
    NUCLEATE_LLM_KEY:
    NUCLEATE_LLM_INTENTS:
    NUCLEATE_LLM_DAILY_TOKENS:
    NUCLEATE_LLM_REPLY_TOKENS:
    NUCLEATE_LLM_TIMEOUT_SECONDS:

services:
  kafka:
    image: apache/kafka:4.2.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:${KAFKA_PORT:-9092}:9092
    # One KAFKA_ variable replaces the image's whole configuration, so all of it is here.
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      # A client reconnects to the advertised address, which differs for the host and for containers.
      KAFKA_LISTENERS: HOST://:9092,CONTAINERS://:19092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:${KAFKA_PORT:-9092},CONTAINERS://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTAINERS:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      # A consumer group that stops keeps its place, and so its unread signals, for 30 days.
      KAFKA_OFFSETS_RETENTION_MINUTES: 43200
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS: 1000
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      timeout: 20s
      start_period: 60s
      retries: 5

  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:${BOLT_PORT:-7687}:7687
    environment:
      NEO4J_AUTH: neo4j/${NUCLEATE_NEO4J_PASSWORD:-nucleate-local}
      NEO4J_server_http_enabled: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_db_tx__log_preallocate: "false"
      # Forgotten text stays in a log file until the file is full, and then until it is pruned.
      NEO4J_db_tx__log_rotation_size: 8m
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      # These two free the locks of a frozen worker.
      NEO4J_db_transaction_timeout: 30s
      NEO4J_db_lock_acquisition_timeout: 10s
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell -u neo4j "RETURN 1"']
      interval: 15s
      timeout: 20s
      start_period: 60s
      retries: 5

  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    # It writes no file: one would keep forgotten text, and workers refill an empty Redis.
    # Redis neither reads nor deletes the append-only files of an earlier configuration.
    command:
      - sh
      - -c
      - rm -rf /data/appendonlydir && exec docker-entrypoint.sh redis-server --appendonly no --save ''
    ports:
      - 127.0.0.1:${REDIS_PORT:-6379}:6379
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 3s
      retries: 10

  # It copies the user's configuration file and model to where only the user of the containers can read.
  settings:
    build: .
    user: root
    network_mode: none
    entrypoint: [python, /container_settings.py]
    healthcheck:
      disable: true
    volumes:
      - settings:/settings
      - ./infra/container_settings.py:/container_settings.py:ro
      # The folder above Nucleate's own, since Docker would create a missing folder, and give it to root.
      - ${XDG_CONFIG_HOME:-~/.config}:/host/config:ro
      - type: bind
        source: ${NUCLEATE_CONFIG:-/dev/null}
        target: /host/named.toml
        read_only: true
        bind: { create_host_path: false }
      - type: bind
        source: ${NUCLEATE_MODEL:-/dev/null}
        target: /host/model
        read_only: true
        bind: { create_host_path: false }

  worker:
    <<: *nucleate
    restart: unless-stopped
    stop_grace_period: 30s
    command: [worker, --heartbeat, /tmp/heartbeat, --host, 0.0.0.0, --port, "9464"]
    # Emptied at each start, so that the last run's heartbeat cannot pass the image's health check.
    tmpfs:
      - /tmp:mode=1777
    depends_on:
      settings: { condition: service_completed_successfully }
      kafka: { condition: service_healthy }
      neo4j: { condition: service_healthy }
      redis: { condition: service_healthy }

  serve:
    <<: *nucleate
    restart: unless-stopped
    # Inside a container loopback is out of reach, and any other address needs a key.
    # If the user has set none, the `settings` service supplies one.
    command: [serve, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:${HTTP_PORT:-8765}:8765
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/readyz')"]
      interval: 10s
      timeout: 5s
      start_period: 30s
    depends_on:
      worker: { condition: service_healthy }

  producer:
    <<: *nucleate
    command: [demo, --publish]
    healthcheck:
      disable: true
    # The worker creates the topics.
    depends_on:
      worker: { condition: service_healthy }

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090
    configs:
      - { source: server-key, target: /etc/prometheus/server-key }
    volumes:
      - ./infra/monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./infra/monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    profiles: [monitoring]
    restart: unless-stopped
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    # Anyone on this machine may look, and there is no account with a default password.
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/nucleate.json
    volumes:
      - ./infra/monitoring/grafana-source.yml:/etc/grafana/provisioning/datasources/nucleate.yml:ro
      - ./infra/monitoring/grafana-folder.yml:/etc/grafana/provisioning/dashboards/nucleate.yml:ro
      - ./infra/monitoring/dashboard.json:/etc/grafana/dashboards/nucleate.json:ro
    depends_on: [prometheus]

configs:
  server-key:
    content: ${NUCLEATE_SERVER_KEY:-nucleate-local-key}

volumes:
  settings:
  prometheus:
  kafka:
  neo4j:
  redis:
