from ladderdb._games.files.model import PuzzleFile
from ladderdb._games.files.reading import read

__all__ = ["PuzzleFile", "read"]
