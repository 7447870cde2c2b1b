# docs/operations.md says what to do about each. alerts-test.yml makes each fire.
groups:
  - name: nucleate
    rules:
      - alert: NucleateNoWorker
        expr: absent(up{job="nucleate-worker"} == 1)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No worker answers, so nothing is folded.

      - alert: NucleateWorkerNotReady
        expr: nucleate_worker_ready == 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: A worker runs, and does not fold.

      - alert: NucleateHeldUp
        expr: nucleate_held_up == 1
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A worker's task {{ $labels.task }} waits for a server.

      - alert: NucleateLagging
        expr: sum(nucleate_lag_records) > 10000 and sum(nucleate_lag_records) >= sum(nucleate_lag_records offset 10m)
        for: 10m
        labels: { severity: page }
        annotations:
          summary: Over 10,000 records are unread, and the backlog is not shrinking.

      - alert: NucleateTimersLate
        expr: nucleate_timer_delay_seconds > 60
        for: 2m
        labels: { severity: page }
        annotations:
          summary: Nudges are over a minute late.

      - alert: NucleateFoldFailed
        expr: increase(nucleate_rejects_total{code="failed"}[15m]) > 0
        labels: { severity: ticket }
        annotations:
          summary: An event made a rule fail, and was rejected.

      - alert: NucleateManyRejects
        expr: sum(rate(nucleate_rejects_total[10m])) > 0.05 * sum(rate(nucleate_events_total[10m]))
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Over one record is rejected for every twenty that are folded.

      - alert: NucleateMixedRules
        expr: count(count by (rules) (nucleate_build_info)) > 1
        for: 30m
        labels: { severity: ticket }
        annotations:
          summary: Processes run different versions of the rules.

      - alert: NucleateServerDown
        expr: up{job="nucleate-server"} == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: The HTTP server does not answer, or refuses Prometheus's key.

      - alert: NucleateBackendDown
        expr: nucleate_backend_up == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: The HTTP server cannot reach {{ $labels.backend }}.

      - alert: NucleateServerErrors
        expr: sum(rate(nucleate_http_requests_total{status=~"5.."}[5m])) > 0.05 * sum(rate(nucleate_http_requests_total[5m]))
        for: 10m
        labels: { severity: page }
        annotations:
          summary: Over 5% of requests fail.

      - alert: NucleateWebhookFailing
        expr: nucleate_webhooks_failing > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: A webhook takes no signals.

      - alert: NucleateBackupOld
        expr: time() - max(nucleate_backup_timestamp_seconds) > 2 * 86400
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: The last backup is over two days old, or there is none.
