"""The reads behind the dashboard."""
