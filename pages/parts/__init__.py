"""What the pages draw with. Read `scene.py` first.

A step turns its `settings` into a `scene` of `chart`s, and `reel` does that for each stop of its
live control. None of those imports Streamlit. `stage` shows a reel, `lesson_page` frames it, `visit`
keeps a visitor's settings, and `browser` moves between the frames.
"""
