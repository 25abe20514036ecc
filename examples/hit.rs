//! The README's first program. Space hits the slime.

include!("../feel-kit/src/first_program.rs");
