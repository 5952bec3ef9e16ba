//! The flags that confine programs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{choice_flag, flag};
use crate::cli::terminal::note;
use crate::judge::program::{Sandbox, SandboxError};
use crate::judge::roster::Submission;
use crate::problem::Mebibytes;

const DEFAULT_DISK_LIMIT: Mebibytes = Mebibytes(64);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sandbox (Linux only)")]
pub struct SandboxArgs {
    /// Keep builds and runs from the cases, your files, the network and each other [default: on with --project, --class or a folder for --solution, else off]
    #[arg(long, value_name = "on|off", value_enum, hide_possible_values = true)]
    sandbox: Option<Switch>,

    /// A file or folder that they may read too; may be repeated
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,

    /// How much a run may write, in its folder and its temporary folders together [default: 64]
    #[arg(long, value_name = "MIB")]
    disk_limit: Option<Mebibytes>,
}

impl SandboxArgs {
    /// `None` if it is off, or if there is nothing to run. `cases` are the files that it must hide.
    pub fn set_up(
        &self,
        is_on_by_default: bool,
        submissions: &[Submission],
        cases: Vec<&Path>,
    ) -> Result<Option<Arc<Sandbox>>, SandboxError> {
        let is_on = match self.sandbox {
            Some(switch) => switch == Switch::On,
            None => is_on_by_default,
        };
        let has_settings = self.disk_limit.is_some() || !self.allow_read.is_empty();
        if has_settings && !is_on && self.sandbox.is_none() {
            note(
                "tilejudge: warning: --allow-read and --disk-limit do nothing without --sandbox on",
            );
        }
        if !is_on || submissions.is_empty() {
            return Ok(None);
        }
        let disk_bytes = self.disk_limit.unwrap_or(DEFAULT_DISK_LIMIT).0 << 20;
        let warn = |warning| note(format_args!("tilejudge: {warning}"));
        Ok(Some(Sandbox::new(&self.allow_read, disk_bytes, submissions, cases, warn)?.into()))
    }

    /// The flags that were given, for a command line that is printed. One file of a `--solution` folder
    /// needs a flag to be run in the sandbox again.
    pub fn as_given(&self, has_solution_folder: bool) -> Vec<OsString> {
        let mut flags = Vec::new();
        let switch =
            if has_solution_folder { self.sandbox.or(Some(Switch::On)) } else { self.sandbox };
        flags.extend(switch.and_then(|switch| choice_flag("sandbox", switch)));
        flags.extend(self.allow_read.iter().map(|path| flag("allow-read", path)));
        flags.extend(self.disk_limit.map(|mib| flag("disk-limit", mib.0.to_string())));
        flags
    }
}
