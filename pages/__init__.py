"""One file a page. `app.py` declares them."""
