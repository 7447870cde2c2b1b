"""Commands that change what several features hold: settings, corrections, edits and forgetting."""
