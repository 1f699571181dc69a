//! The command line: one file for each subcommand.

mod args;
mod bench;
mod check;
#[cfg(feature = "viewer")]
mod desktop;
mod export;
#[cfg(feature = "viewer")]
mod film;
mod import;
mod new;
mod output;
mod places;
mod progress;
#[cfg(feature = "viewer")]
mod render;
mod sample;
mod schema;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::args::{WorldArgs, WrongCall};
use crate::export::WrongOptions;
use crate::world;

const EXAMPLES: &str = "\
Examples:
  ridgeline                                   Go back to where you were
  ridgeline valley.tif                        Walk on real elevation
  ridgeline alpine --seed 7                   Open other mountains
  ridgeline new playground -o mine.json       Start a world file of your own
  ridgeline export mine.json --format unity -o pack

Exit status: 0 on success, 1 for a failure, 2 for a wrong call.";

/// Generate mountain worlds, fly or walk over them, and export them to a game engine.
///
/// With no command, opens WORLD in a window. With nothing at all, opens where the window was last closed.
#[derive(Parser)]
#[command(name = "ridgeline", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
#[command(subcommand_negates_reqs = true, mut_arg("world", |world| world.required(false).default_value(world::DEFAULT)))]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "viewer")]
    Render(render::Render),
    #[cfg(feature = "viewer")]
    Film(film::Film),
    Sample(sample::Sample),
    Places(places::Places),
    Export(export::Export),
    Import(import::Import),
    Check(check::Check),
    New(new::New),
    Schema(schema::Schema),
    #[command(subcommand)]
    Bench(bench::Bench),
}

impl CommandLine {
    fn run(self) -> Result<()> {
        match self.command {
            #[cfg(feature = "viewer")]
            Some(Command::Render(command)) => command.run(),
            #[cfg(feature = "viewer")]
            Some(Command::Film(command)) => command.run(),
            Some(Command::Export(command)) => command.run(),
            Some(Command::Import(command)) => command.run(),
            Some(Command::Check(command)) => command.run(),
            Some(Command::New(command)) => command.run(),
            Some(Command::Schema(command)) => command.run(),
            Some(Command::Sample(command)) => command.run(),
            Some(Command::Places(command)) => command.run(),
            Some(Command::Bench(command)) => command.run(),
            None => open_window(&self.world),
        }
    }
}

#[cfg(feature = "viewer")]
fn open_window(arguments: &WorldArgs) -> Result<()> {
    crate::app::run(arguments.session()?, arguments.sight()?, std::env::args_os().len() == 1)
}

#[cfg(not(feature = "viewer"))]
fn open_window(world: &WorldArgs) -> Result<()> {
    world.load()?;
    anyhow::bail!("this build has no window; install Ridgeline with its default `viewer` feature")
}

/// Runs the `ridgeline` program on this process's arguments.
pub fn run_command_line() -> ExitCode {
    #[cfg(feature = "viewer")]
    desktop::prepare();
    match CommandLine::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<output::ReaderGone>() => ExitCode::SUCCESS,
        Err(error) => {
            // Some libraries' errors repeat their cause.
            let mut causes: Vec<_> = error.chain().map(ToString::to_string).collect();
            causes.dedup_by(|cause, effect| effect.ends_with(cause.as_str()));
            output::note(format_args!("error: {}", causes.join(": ")));
            #[cfg(feature = "viewer")]
            desktop::alert(&causes.join(": "));
            ExitCode::from(if error.is::<WrongCall>() || error.is::<WrongOptions>() { 2 } else { 1 })
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_parser_is_consistent() {
        super::CommandLine::command().debug_assert();
    }
}
