"""From a context to its concepts, covers and minimal generators."""

DEFAULT_MAX_CONCEPTS = 2_000_000
