//! Pixel tests of filters.

crate::tests![];
