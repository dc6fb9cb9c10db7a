"""Pure: does a new answer pass a case? It says so only when it can tell."""
