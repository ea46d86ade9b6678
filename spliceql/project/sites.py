"""sites"""

__all__: list[str] = []
