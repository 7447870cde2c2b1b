"""The cluster mode: Kafka carries the log, a Faust worker folds it, and Redis serves the snapshots."""
