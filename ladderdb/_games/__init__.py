"""All that is played: puzzles, their files, sites and worksheets, and the judging of answers.

A puzzle is two words, its ends, and its par: the fewest steps between them over every word that a
player may type, hidden and rare ones too. The solution that is shown must also keep to the rules.

`setting` chooses puzzles, `files` keeps and edits them, `publishing` makes sites and worksheets of
them, and `judging` gives verdicts on answers. They use the index, which knows nothing of them.
"""
