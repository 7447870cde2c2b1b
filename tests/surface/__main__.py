"""Record what the code newly offers as promised: `python -m tests.surface`."""

from tests.surface.pins import OFFERS, offered, promise, promised

for name in OFFERS:
    new = offered(name) - promised(name)
    promise(name, new)
    for line in sorted(new):
        print(f"{name}.txt: + {line}")
