//! Each reason on a position made for it.
