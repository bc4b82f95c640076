"""Language models behind one method, the wrappers around them, and structures made of them."""
