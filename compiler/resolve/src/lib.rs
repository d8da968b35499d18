//! Name resolution, types and instantiation.
