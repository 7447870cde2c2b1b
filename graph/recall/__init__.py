"""Recall over a loaded space: its events' `transcript`, its nodes' `cards`, and `spreading` between them."""
