//! Tests of visuals that need no window.
