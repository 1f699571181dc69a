//! The `ridgeline` program.

fn main() -> std::process::ExitCode {
    ridgeline::run_command_line()
}
