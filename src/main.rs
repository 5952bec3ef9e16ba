//! The `tilejudge` command.

fn main() -> std::process::ExitCode {
    tilejudge::run_command_line()
}
