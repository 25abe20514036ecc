//! Pixel tests of particles.

crate::tests![];
