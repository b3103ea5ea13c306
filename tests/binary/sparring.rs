//! sparring
