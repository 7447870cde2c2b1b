"""Calendars that are followed at an address."""
