"""One folder a page: `page.py`, and the pieces that only it uses. `app.py` declares them."""
