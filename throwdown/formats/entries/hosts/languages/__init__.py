"""The hosts of entries in C, C#, JavaScript, Ruby and Python 2."""
