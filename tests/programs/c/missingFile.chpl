// A required file must exist.
require "nowhere.c";
