//! Results to standard output and everything else to standard error. Neither panics when its reader has gone.

use std::fmt::{self, Display};
use std::io::{self, Write};

use anyhow::{Context, Result};

/// Standard output was closed early, as by `| head`. That is no failure.
#[derive(Debug)]
pub(super) struct ReaderGone;

impl Display for ReaderGone {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("standard output is closed")
    }
}

impl std::error::Error for ReaderGone {}

/// Prints a line of results.
pub(super) fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ReaderGone.into()),
        other => other.context("cannot write to standard output"),
    }
}

/// Prints a line of progress or advice.
pub(super) fn note(line: impl Display) {
    // If standard error is closed, there is nowhere left to say so.
    _ = writeln!(io::stderr(), "{line}");
}
