//! Tests of particles that need no window.
