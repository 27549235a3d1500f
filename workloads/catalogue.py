"""A Python job whose full collections keep scanning objects that never die.

usage: catalogue.py grow | collect [STATEMENT]

`grow` loads ever more lasting objects. `collect` loads them once, and calls gc.collect() after each piece of work.
The statement is run at the start of `grow`, and after the loading of `collect`.
"""

import gc
import sys

statement = sys.argv[2] if len(sys.argv) > 2 else ""
if sys.argv[1] == "grow":
    exec(statement)
    catalogue = [[[number]] for number in range(1_500_000)]
else:
    catalogue = [[[number]] for number in range(300_000)]
    exec(statement)
    for _ in range(40):
        sum(range(300_000))
        gc.collect()
