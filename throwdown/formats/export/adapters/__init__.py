"""Code that goes into exported files. It must run on Python 3.7 with NumPy alone; annotations are never evaluated."""
