//! Runs Chapel programs against their expected output.
