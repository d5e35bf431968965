"""The `ab-playground` command. Its arguments are Streamlit's flags."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    # Only `streamlit run` reads the theme and the safe defaults that lie beside the app.
    cli.main(["run", str(Path(__file__).with_name("app.py")), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
