//! Tests of filters that need no window.
