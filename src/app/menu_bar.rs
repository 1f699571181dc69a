//! The application menu on macOS. Its Quit is our own, so that it can ask about unsaved work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use muda::{Menu, MenuEvent, MenuItem, PredefinedMenuItem, Submenu};

use crate::foundation::Waker;

pub(super) struct MenuBar {
    _menu: Menu,
    quit: Arc<AtomicBool>,
}

impl MenuBar {
    pub fn install(wake: Waker) -> Result<Self> {
        let (item, quit) =
            (MenuItem::new("Quit Ridgeline", true, Some("Cmd+Q".parse()?)), Arc::<AtomicBool>::default());
        let application = Submenu::with_items(
            "Ridgeline",
            true,
            &[
                &PredefinedMenuItem::about(None, None),
                &PredefinedMenuItem::separator(),
                &PredefinedMenuItem::hide(None),
                &PredefinedMenuItem::hide_others(None),
                &PredefinedMenuItem::show_all(None),
                &PredefinedMenuItem::separator(),
                &item,
            ],
        )?;
        let window = Submenu::with_items(
            "Window",
            true,
            &[&PredefinedMenuItem::minimize(None), &PredefinedMenuItem::maximize(None)],
        )?;
        let (menu, id, chosen) = (Menu::with_items(&[&application, &window])?, item.id().clone(), quit.clone());
        menu.init_for_nsapp();
        MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
            chosen.fetch_or(event.id == id, Ordering::Relaxed);
            wake();
        })));
        Ok(Self { _menu: menu, quit })
    }

    /// Says so once for each time that Quit is chosen.
    pub fn wants_to_quit(&self) -> bool {
        self.quit.swap(false, Ordering::Relaxed)
    }
}
