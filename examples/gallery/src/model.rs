//! The cues being edited, with no window in sight.
//!
//! A file's text is the truth. An edit is made on a copy of its JSON, and written back into the text.

mod disk;
pub mod forms;
mod merge;
pub mod outline;
mod path;
mod references;
mod rewrite;
mod sheet;
mod shelf;
#[cfg(test)]
mod tests;
pub mod tree;

pub use merge::Side;
pub use path::Path;
pub use references::section_named_by;
pub use sheet::{Outside, Sheet};
pub use shelf::{Entry, Place, SaveError, Shelf};
