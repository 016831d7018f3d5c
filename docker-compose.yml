# The stack of `fca up`, in containers. docs/servers.md says how to use it.
name: fca-graph

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 characters or more, with no slash}"
      NEO4J_server_memory_heap_max__size: "2g"
      NEO4J_server_memory_pagecache_size: "1g"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; connect-src 'self' ws://localhost:7687 ws://127.0.0.1:7687; frame-ancestors 'none'"
      NEO4J_browser_post__connect__cmd: 'style {"node.FcaConcept":{"color":"#1f6f43","border-color":"#154d2e","text-color-internal":"#ffffff","diameter":"184px","caption":"{support}: {caption}","font-size":"19px"},"node.FcaAttribute":{"color":"#ffc454","border-color":"#d7a013","text-color-internal":"#2a2c34","diameter":"176px","caption":"{name}","font-size":"19px"},"node.FcaObject":{"color":"#57c7e3","border-color":"#23b3d7","text-color-internal":"#2a2c34","diameter":"140px","caption":"{name}","font-size":"19px"},"node.FcaConstraintSet":{"color":"#c990c0","border-color":"#b261a5","text-color-internal":"#2a2c34","caption":"{name}"},"node.FcaRule":{"color":"#f79767","border-color":"#f36924","text-color-internal":"#2a2c34","diameter":"110px","caption":"{caption}"},"node.FcaFinding":{"color":"#f2b6cb","border-color":"#cc3c6c","text-color-internal":"#2a2c34","diameter":"230px","caption":"{text}","font-size":"19px"},"node.FcaSegment":{"color":"#ecb5c9","border-color":"#da7298","text-color-internal":"#2a2c34","diameter":"110px","caption":"{text}"},"node.FcaFactor":{"color":"#569480","border-color":"#447666","text-color-internal":"#ffffff","diameter":"90px","caption":"role {rank}"},"node.FcaDataset":{"color":"#f16667","border-color":"#eb2728","caption":"{name}"},"node.FcaLattice":{"color":"#a5abb6","border-color":"#9aa1ac","caption":"{kind}"},"node.FcaRun":{"color":"#4c8eda","border-color":"#2870c2","text-color-internal":"#ffffff","caption":"run {number}"},"node.FcaChange":{"color":"#8dcc93","border-color":"#5db665","text-color-internal":"#2a2c34","caption":"{change}"},"node.FcaRetired":{"color":"#d9c8ae","border-color":"#c0a378","text-color-internal":"#604a0e","caption":"{caption}{name}"},"relationship.SUBCONCEPT_OF":{"color":"#8a909a","shaft-width":"2px","caption":"is a","font-size":"19px"},"relationship.CONSTRAINED_SUBCONCEPT_OF":{"color":"#b261a5","shaft-width":"3px","caption":"{set}","font-size":"19px"},"relationship.INTRODUCED_IN":{"color":"#d7a013","caption":"at","font-size":"19px"},"relationship.HAS":{"color":"#23b3d7","caption":"has","font-size":"19px"},"relationship.PREMISE_OF":{"color":"#cc3c6c","caption":"if","font-size":"19px"},"relationship.CONCLUDES":{"color":"#cc3c6c","caption":"then","font-size":"19px"}}'
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_size: "64m"
      NEO4J_db_tx__log_rotation_retention__policy: "2 files"
      NEO4J_db_checkpoint: "VOLUME"
      NEO4J_db_checkpoint_interval_volume: "1g"
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 30

  prefect:
    image: prefecthq/prefect:3.10.0-python3.12
    restart: unless-stopped
    command: ["prefect", "server", "start", "--host", "0.0.0.0"]
    ports:
      - "127.0.0.1:4200:4200"
    environment:
      PREFECT_SERVER_API_AUTH_STRING: "${PREFECT_API_AUTH_STRING:?set PREFECT_API_AUTH_STRING to user:password}"
      PREFECT_HOME: /data
      DO_NOT_TRACK: "1"
      PREFECT_SERVER_ANALYTICS_ENABLED: "false"
      PREFECT_SERVER_CORS_ALLOWED_ORIGINS: http://127.0.0.1:4200
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false"
    volumes:
      - prefect-data:/data
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:4200/api/health')"]
      interval: 5s
      timeout: 5s
      retries: 30

  # docker compose --profile pipeline up
  pipeline:
    profiles: [pipeline]
    build:
      context: .
      dockerfile_inline: |
        FROM python:3.12-slim
        COPY pyproject.toml README.md LICENSE /source/
        COPY fca /source/fca
        COPY flows /source/flows
        COPY cypher /source/cypher
        RUN pip install --no-cache-dir /source
    restart: unless-stopped
    init: true
    stop_signal: SIGINT
    working_dir: /pipeline
    command: ["fca", "serve", "${FCA_PIPELINE_FILE:-pipeline.toml}"]
    env_file:
      # Passwords of source databases, if any.
      - path: pipeline.env
        required: false
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD:?}"
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: "${PREFECT_API_AUTH_STRING:?}"
      NUMBA_CACHE_DIR: /kernels
    volumes:
      - "${FCA_PIPELINE_FOLDER:-./examples}:/pipeline"
      - kernels:/kernels
    depends_on:
      neo4j:
        condition: service_healthy
      prefect:
        condition: service_healthy

volumes:
  kernels:
  neo4j-data:
  prefect-data:
