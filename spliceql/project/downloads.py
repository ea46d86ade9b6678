"""downloads"""

__all__: list[str] = []
