"""Line diagrams, plots and the report. Nothing here uses pyplot or changes matplotlib's settings."""

# A lattice up to the first size is drawn whole, and a larger one as its best few concepts.
LARGEST_DRAWN_WHOLE = 80
BEST_DRAWN = 40
MOST_DRAWN = 300

PICTURE_FORMATS = ("svg", "png", "pdf")
