"""The studio: a small design tool in the browser, over a folder of ordinary HTML files."""
