"""The cluster mode: Kafka is the log, Neo4j the store, and Redis the cache of snapshots.

A record's way through a worker, in order. `worker` starts these as tasks, and drains them:

    faust_feed          fetches the records of the assigned partitions
    routing             decides to fold, forward or reject each
    inbox               queues them by partition, in an unbroken run from each cursor
    batcher             claims the cursors, and commits each batch with them, on `store_thread`
    relay               produces the committed signals and rejects
    snapshot_publisher  writes snapshots, and then clears each space's pending mark

Three things make it safe. The cursor is committed in the graph's transaction, so no event is folded twice.
A commit names the versions that it last saw, so a worker that has lost a partition is fenced. Signals are
stored in an outbox by that same commit, so the next owner sends whatever may not have gone out.

    Beside the fold     timer_service, sweeper, health, metrics
    For a writer        kafka_log, and copies for the receipt of a `forget`
    A team's topics     source_topics, source_mapping, field_rules
    For an operator     cursors, probes, catch_up (adding partitions), recovery (restoring)
    Clients             address, admin, consumer, sender, snapshots (Redis)
"""
