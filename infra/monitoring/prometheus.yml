global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # The name has an address for each container of `docker compose up --scale worker=N`.
  - job_name: nucleate-worker
    dns_sd_configs:
      - { names: [worker], type: A, port: 9464 }

  - job_name: nucleate-server
    authorization:
      credentials_file: server-key
    static_configs:
      - targets: ["serve:8765"]
