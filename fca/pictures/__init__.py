"""Line diagrams, plots and the report. Nothing here uses pyplot or changes matplotlib's settings."""
