"""serve."""

from ladderdb._cli.options import new_app

app = new_app()
