"""As much English as the checks need: words, phrases and figures, each with its exact range."""
