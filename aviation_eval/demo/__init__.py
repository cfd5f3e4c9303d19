"""An invented school, for `serve --demo`."""
