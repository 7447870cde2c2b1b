"""A seeded schedule of faults against real servers under load, and the checks that follow it."""
