"""The classroom's limits. Those on a client allow for a whole school behind one address."""

MAX_GAPS = 30
MAX_DISTRACTORS = 8
MAX_QUESTIONS = 10
MAX_QUESTION = 500
MAX_INSTRUCTIONS = 2000

MAX_STUDENTS = 1000
MAX_NICKNAME = 30
MAX_GUESS = 60
MAX_ANSWER = 2000

MAX_WEIGHED = 60
"""Of a gap's distinct guesses, the commonest are weighed."""

WRONG_CODES_A_MINUTE = 100
JOINS_A_MINUTE = 2000
SAVES_A_MINUTE = 120
"""For one student."""
SAVES_COUNTED_TOGETHER = 20
