"""The `ab-playground` command. Its arguments are Streamlit's flags."""

import runpy
import sys
from pathlib import Path


def main() -> None:
    # Only `streamlit run` reads the theme and the safe defaults that lie beside the app.
    sys.argv[1:1] = ["run", str(Path(__file__).with_name("app.py"))]
    runpy.run_module("streamlit", run_name="__main__")


if __name__ == "__main__":
    main()
