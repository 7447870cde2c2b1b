"""Real Kafka, Neo4j and Redis for development, tests and benchmarks. Start at `infra.servers`."""
