"""The `ab-playground` command. Its arguments are Streamlit's flags, or `export DIR`."""

import runpy
import sys
from pathlib import Path


def main() -> None:
    if sys.argv[1:2] == ["export"]:
        # The app's modules import each other from its own folder, as under `streamlit run`.
        sys.path.insert(0, str(Path(__file__).parent))
        from pages.classroom.site.export import command

        return command(sys.argv[2:])
    # Only `streamlit run` reads the theme and the safe defaults that lie beside the app.
    sys.argv[1:1] = ["run", str(Path(__file__).with_name("app.py"))]
    runpy.run_module("streamlit", run_name="__main__")
    return None


if __name__ == "__main__":
    main()
