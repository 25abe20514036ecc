//! Tests of sound that need no window.
