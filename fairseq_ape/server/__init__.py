"""`fairseq-ape serve`: post-editing and repair over HTTP, LibreTranslate's API, and a page to try them."""
