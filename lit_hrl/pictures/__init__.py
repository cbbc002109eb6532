"""Matplotlib figures. Import them only when drawing: Matplotlib is slow to import."""
