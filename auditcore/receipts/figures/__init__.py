"""The money figures of a receipt: which numbers they are, and what their labels and neighbours make them."""
