"""Publishing: run each chapter once, then make a site (Sphinx) and slide decks (reveal.js)."""
