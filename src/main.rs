//! The `ridgeline` program.

// A double click opens no console. `cli::desktop` finds the one that a command was typed in.
#![cfg_attr(all(windows, feature = "viewer"), windows_subsystem = "windows")]

/// Baking frees and takes gigabytes a second in small grids, whose pages the system's allocator hands back to the kernel
/// each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ridgeline::run_command_line()
}
