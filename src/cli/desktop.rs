//! Being started from the desktop, where there is no console to say what went wrong.

use std::sync::OnceLock;

/// Whether nobody can read what is printed.
static IS_UNHEARD: OnceLock<bool> = OnceLock::new();

/// Takes up the console that the program was started from, if there is one.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot attach a console")]
fn is_unheard() -> bool {
    use std::os::windows::io::AsRawHandle;
    const PARENT_PROCESS: u32 = u32::MAX;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn AttachConsole(process: u32) -> i32;
    }
    AttachConsole(PARENT_PROCESS);
    std::io::stderr().as_raw_handle().is_null()
}

/// The Finder has launchd start a bundle.
#[cfg(not(windows))]
fn is_unheard() -> bool {
    let is_bundled = || {
        std::env::current_exe()
            .is_ok_and(|program| crate::foundation::atomic::folder_of(&program).ends_with("Contents/MacOS"))
    };
    cfg!(target_os = "macos") && std::os::unix::process::parent_id() == 1 && is_bundled()
}

/// Call it before anything is printed.
pub(super) fn prepare() {
    if *IS_UNHEARD.get_or_init(is_unheard) {
        std::panic::set_hook(Box::new(|panic| alert(&format!("Ridgeline has hit a fault: {panic}"))));
    }
}

/// Shows a fatal message in a dialog, unless it can be read where it is printed.
pub(super) fn alert(message: &str) {
    if IS_UNHEARD.get() == Some(&true) {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Ridgeline")
            .set_description(message)
            .show();
    }
}
