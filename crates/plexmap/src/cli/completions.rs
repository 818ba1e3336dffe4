//! `plexmap completions`.

use std::io::{self, Write};

use clap_complete::Shell;

/// Print a script that completes plexmap's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plexmap completions bash > ~/.local/share/bash-completion/completions/plexmap
  plexmap completions fish > ~/.config/fish/completions/plexmap.fish")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> anyhow::Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "plexmap", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
