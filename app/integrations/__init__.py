"""What connects a memory to other programs: calendars, webhooks, commands and a language model."""
