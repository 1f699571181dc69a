//! The `ridgeline` program.

/// Baking frees and takes gigabytes a second in small grids, whose pages the system's allocator hands back to the kernel
/// each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ridgeline::run_command_line()
}
