"""The formats that ladderdb writes, and writing a file whole or not at all."""
