import statistics
import time


def seconds(work, prepare=tuple, repeats=15):
    """The median time of `work(*prepare())`, after one call to warm up. Preparing is not timed."""
    times = []
    for _ in range(repeats + 1):
        arguments = prepare()
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def ms(duration):
    return f"{1000 * duration:,.{2 if duration < 0.01 else 0}f} ms"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))
