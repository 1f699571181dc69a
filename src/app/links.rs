//! Copying links in the window, and going where they lead.

use egui::{Context, Event};

use super::builder::Arrival;
use super::pilot::Place;
use super::workspace::Workspace;
use crate::world::Link;

pub(super) fn copy(context: &Context, workspace: &mut Workspace) {
    let Some(link) = workspace.link() else { return };
    context.copy_text(link.to_string());
    workspace.notify(match link.land {
        Some(_) => "Copied. Paste it into any Ridgeline window to come here.".into(),
        None => "Copied. It holds only the view, so the world's file has to go with it.".into(),
    });
}

/// Answers the shortcuts for copying and pasting. Gives a link that was pasted.
pub(super) fn follow_clipboard(context: &Context, workspace: &mut Workspace) -> Option<String> {
    let mut pasted = None;
    for event in context.input(|input| input.events.clone()) {
        match event {
            Event::Copy => copy(context, workspace),
            Event::Paste(text) if Link::is_meant(&text) => pasted = Some(text),
            Event::Paste(_) => workspace.notify("That is no link. One begins with “ridgeline:”.".into()),
            _ => {}
        }
    }
    pasted
}

/// Goes to a link's place in the open world. One that holds only a view brings its light and weather.
pub(super) fn arrive(link: &Link, workspace: &mut Workspace) {
    if link.land.is_none() {
        let mut world = workspace.session.world().clone();
        if let Err(error) = world.set_all(&link.changes) {
            return workspace.notify(format!("Not opened: in the link, {error:#}"));
        }
        workspace.session.edit(|document| document.view = world.document.view);
        workspace.notify("This link holds only a view, which is shown in the world that is open.".into());
    }
    link.sight.into_iter().for_each(|sight| workspace.arrive(Arrival::At(Place::from(sight))));
}
