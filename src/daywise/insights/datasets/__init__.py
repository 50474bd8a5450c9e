"""The statistics of a data set, as the 2019 paper reports them."""
