"""A folder a lesson, and a file a step: settings in, a scene out. `course.py` has the path."""
