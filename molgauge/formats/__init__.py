"""Files in, arrays out; and where the data sets live."""
