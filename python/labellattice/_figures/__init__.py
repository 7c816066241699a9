"""The geometry and style that the plots and the report share."""
