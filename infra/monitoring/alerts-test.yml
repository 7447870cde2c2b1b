# promtool test rules alerts-test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a busy cluster that is well raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="nucleate-worker"}', values: 1x90 }
      - { series: 'up{job="nucleate-server"}', values: 1x90 }
      - { series: nucleate_worker_ready, values: 1x80 0 0 1x10 }
      - { series: 'nucleate_held_up{task="folding"}', values: 0x89 1 }
      - { series: nucleate_lag_records, values: 900000-1000x90 }
      - { series: nucleate_timer_delay_seconds, values: 1x90 }
      - { series: 'nucleate_events_total{outcome="accepted"}', values: 0+1000x90 }
      - { series: 'nucleate_rejects_total{code="invalid"}', values: 0+10x90 }
      - { series: 'nucleate_rejects_total{code="failed"}', values: 3x90 }
      - { series: 'nucleate_build_info{rules="1", version="1"}', values: 1x90 }
      - { series: 'nucleate_build_info{rules="1", version="2"}', values: 1x90 }
      - { series: 'nucleate_backend_up{backend="redis"}', values: 1x90 }
      - { series: 'nucleate_http_requests_total{status="200"}', values: 0+1000x90 }
      - { series: 'nucleate_http_requests_total{status="503"}', values: 0+10x90 }
      - { series: nucleate_webhooks_failing, values: 0x90 }
      - { series: nucleate_backup_timestamp_seconds, values: 1x90 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 90m, exp_samples: [] }

  - name: each alert fires on its fault
    interval: 1m
    input_series:
      - { series: 'up{job="nucleate-worker"}', values: 0x90 }
      - { series: 'up{job="nucleate-server"}', values: 0x90 }
      - { series: nucleate_worker_ready, values: 0x90 }
      - { series: 'nucleate_held_up{task="folding"}', values: 1x90 }
      - { series: nucleate_lag_records, values: 0+1000x90 }
      - { series: nucleate_timer_delay_seconds, values: 0+60x90 }
      - { series: 'nucleate_events_total{outcome="accepted"}', values: 0+100x90 }
      - { series: 'nucleate_rejects_total{code="failed"}', values: 0+10x90 }
      - { series: 'nucleate_build_info{rules="1"}', values: 1x90 }
      - { series: 'nucleate_build_info{rules="2"}', values: 1x90 }
      - { series: 'nucleate_backend_up{backend="redis"}', values: 0x90 }
      - { series: 'nucleate_http_requests_total{status="200"}', values: 0+100x90 }
      - { series: 'nucleate_http_requests_total{status="503"}', values: 0+10x90 }
      - { series: nucleate_webhooks_failing, values: 1x90 }
      - { series: nucleate_backup_timestamp_seconds, values: -200000x90 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples:
          - { labels: '{alertname="NucleateNoWorker"}', value: 1 }
          - { labels: '{alertname="NucleateWorkerNotReady"}', value: 1 }
          - { labels: '{alertname="NucleateHeldUp"}', value: 1 }
          - { labels: '{alertname="NucleateLagging"}', value: 1 }
          - { labels: '{alertname="NucleateTimersLate"}', value: 1 }
          - { labels: '{alertname="NucleateFoldFailed"}', value: 1 }
          - { labels: '{alertname="NucleateManyRejects"}', value: 1 }
          - { labels: '{alertname="NucleateMixedRules"}', value: 1 }
          - { labels: '{alertname="NucleateServerDown"}', value: 1 }
          - { labels: '{alertname="NucleateBackendDown"}', value: 1 }
          - { labels: '{alertname="NucleateServerErrors"}', value: 1 }
          - { labels: '{alertname="NucleateWebhookFailing"}', value: 1 }
          - { labels: '{alertname="NucleateBackupOld"}', value: 1 }
