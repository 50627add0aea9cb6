"""The modules of scripts/study."""
