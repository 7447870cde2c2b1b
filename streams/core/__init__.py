"""What both modes run: admission, the processor, the timers, and the embedded log."""
