"""Training and scoring the models that read intents. `python -m training --help` says how."""
