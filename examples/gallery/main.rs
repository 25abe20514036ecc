//! The gallery.

fn main() {}
