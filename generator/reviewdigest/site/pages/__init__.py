"""A paper and its reviews, as templates see them."""
