//! `feel render`.

use crate::Failure;
use crate::stage::Script;

pub fn run(_: Script, _: &std::path::Path) -> Result<(), Failure> {
    Err(Failure::Usage("this output is not supported yet".into()))
}
