"""Plain strings: program syntax, sentences, spacing, scripts, differences and language codes."""
