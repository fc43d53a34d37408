"""The public corpora: fetching, cleaning, splitting and keeping test data out of them."""
