//! Pixel tests of visuals.

crate::tests![];
