"""`python -m data.checkout_generator` writes the simulated checkout_v2 files again."""

from .simulated.generator import write

if __name__ == "__main__":
    write()
