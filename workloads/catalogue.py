"""A Python job whose full collections keep scanning objects that never die.

usage: catalogue.py grow | collect [STATEMENT]

`grow` loads ever more lasting objects. `collect` loads them once, and calls gc.collect() after each piece of work.
The statement is run once the first objects are loaded.
"""

import gc
import sys

catalogue = [{"id": [number]} for number in range(300_000)]
exec(sys.argv[2] if len(sys.argv) > 2 else "")
if sys.argv[1] == "grow":
    catalogue.extend([[number]] for number in range(2_500_000))
else:
    for _ in range(40):
        sum(range(300_000))
        gc.collect()
