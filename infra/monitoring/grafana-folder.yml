apiVersion: 1
providers:
  - { name: Nucleate, type: file, options: { path: /etc/grafana/dashboards } }
