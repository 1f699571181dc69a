//! The `ridgeline` program.

/// Baking frees and takes gigabytes a second in small grids. The system's allocator hands those pages back to the kernel
/// each time, which doubles an export's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ridgeline::run_command_line()
}
