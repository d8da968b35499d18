// `-s` must name a config.
config const n = 1;
