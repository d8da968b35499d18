//! Finding, installing and running NVIDIA's compile-time pieces.
