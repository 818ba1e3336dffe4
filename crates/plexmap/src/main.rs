//! The `plexmap` command.

fn main() -> std::process::ExitCode {
    plexmap::cli::main()
}
