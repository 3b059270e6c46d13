"""Finding the ladder in a language model's reply. docs/scoring.md states the rules.

`reading.py` takes a reply through the stages. `turns.py` cuts it to the model's own turn, less its
thinking, and `marks.py` finds the last mark of an answer. `markup.py` reduces that text to lines of
words and signs. `rungs.py` finds the words that follow one another along a line, and `lists.py`
joins them down the page and chooses the ladder.

The reader may miss an answer, but it must never mend one: a doubtful word is read as a rung. It
never learns which words are listed, so a reply gains nothing by holding many guesses. Every stage
must take linear time, so each repeat in a pattern is bounded or never gives back what it took.

A Markdown parser would take four times as long over a short numbered list as all of scoring may,
and by Markdown's own rules it drops the cells of a table that have no heading.
"""
