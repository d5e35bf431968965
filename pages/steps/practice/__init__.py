"""The game and the exercises. They keep their progress in the link, and are not scenes."""
