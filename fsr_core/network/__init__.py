"""What model servers and the web have in common: asking again, proxies and certificates."""
