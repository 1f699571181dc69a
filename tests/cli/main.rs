//! Tests of the `ridgeline` program, with a module for each topic.

mod commands;
mod export;
mod sandbox;
