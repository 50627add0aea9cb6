"""Cases with known answers, for docs/validation.md and the accuracy tests."""
