"""Who may sign in, and each user's keys, endpoints and house style."""
