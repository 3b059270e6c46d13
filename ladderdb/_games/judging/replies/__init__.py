"""Finding the ladder in a language model's reply. docs/scoring.md states the rules.

`reading.py` takes a reply through the stages. `turns.py` cuts it to the model's own turn, less its
thinking, and `marks.py` finds the last mark of an answer. `markup.py` reduces that text to lines of
words and signs. `rungs.py` says which words follow one another in a clause, `pieces.py` what a line
adds to a ladder, and `lists.py` joins those down the page.

The reader may miss an answer, but it must never mend one: a doubtful word is read as a rung. It
never learns which words are listed, so a reply gains nothing by holding many guesses. Every stage
must take linear time, so each repeat in a pattern is bounded or never gives back what it took.

A Markdown parser would take four times as long over a short numbered list as all of scoring may,
and by Markdown's own rules it drops the cells of a table that have no heading.
"""
