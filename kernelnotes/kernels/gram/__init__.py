"""Gram matrices, stored or in tiles, behind one interface."""
