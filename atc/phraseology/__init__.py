from .airlines import Airlines

__all__ = ["Airlines"]
