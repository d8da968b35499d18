//! Analyses, passes and pipelines.
