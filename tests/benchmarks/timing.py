import statistics
import time


def seconds(work, prepare=tuple, repeats=15):
    """The median time of `work(*prepare())`, after one call to warm up. Preparing is not timed."""
    return statistics.median([_once(work, prepare) for _ in range(repeats + 1)][1:])


def in_turns(works, prepare, repeats):
    """The same for several works. They take turns, so that a busy moment slows them all."""
    times = [[_once(work, prepare) for work in works] for _ in range(repeats + 1)][1:]
    return map(statistics.median, zip(*times, strict=True))


def _once(work, prepare):
    arguments = prepare()
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def ms(duration):
    return f"{1000 * duration:,.{2 if duration < 0.01 else 0}f} ms"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))
