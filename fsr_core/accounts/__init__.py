"""Who may sign in, and each user's keys and endpoints."""
