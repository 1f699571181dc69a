//! The `scene` format: a Godot 4 project that streams the whole place, and a script that builds it in Blender.

mod ground;
mod props;
mod view;

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::art::{Art, Decor};
use super::baked::Patch;
use super::json::merged;
use super::manifest::tile_entry;
use super::pack::{Kit, Pack, Piece, Shared, fixtures};
use super::store::{Facts, Unit};
use crate::Terrain;
use crate::terrain::Lattice;

/// Godot leaves this folder alone, and the world's script reads from it as it goes.
const DATA: &str = "world/data/";

pub(super) struct Scene;

impl Pack for Scene {
    fn layout(&self) -> Value {
        json!({
            "dataFolder": DATA,
            "nodeCells": ground::NODE_CELLS,
            "instanceRecord": "20 bytes, little-endian: f32 x, y, z, scale; u16 rotation in 65536ths of a turn, anticlockwise seen from above; u16 model",
            "decorRecord": Decor::RECORD,
        })
    }

    fn is_named_for(&self, _: &Piece, _: &Lattice, _: &str) -> bool {
        true
    }

    fn bytes(&self, _: &Terrain, piece: &Piece) -> f64 {
        piece.window.len() as f64 * 11.0
    }

    fn write(&self, piece: &Piece, patch: &Patch, Shared { art, .. }: Shared, out: &Unit) -> Result<Facts> {
        let (folder, window) = (format!("tile_{}", piece.index), piece.window);
        let nodes = ground::write(patch, &format!("{DATA}{folder}"), out)?;
        let (counts, blocks) = props::write(patch, art, &format!("{DATA}{folder}"), out)?;
        let own = json!({ "folder": folder, "cells": [window.width - 1, window.height - 1], "levels": nodes.len(), "instances": counts });
        out.write(
            &format!("{DATA}{folder}/index.json"),
            &serde_json::to_vec(&json!({ "nodes": nodes, "blocks": blocks }))?,
        )?;
        let range = patch.range(window).map(f64::from);
        Ok(Facts { entry: merged([tile_entry(patch.lattice(), piece, range), own]), bounds: Vec::new() })
    }

    fn kit(&self) -> Option<Kit> {
        let fixtures = fixtures!("scene":
            "project.godot" "main.tscn" "main.gd" "walker.gd" "blender.py"
            "world/world.tscn" "world/world.gd" "world/files.gd" "world/ground.gd" "world/props.gd" "world/places.gd"
            "world/ground.gdshader" "world/foliage.gdshader" "world/water.gdshader" "world/data/.gdignore"
        );
        Some(Kit { is_whole_place: true, art_folder: DATA, fixtures })
    }

    /// The world's folder must stand alone, so this repeats the manifest.
    fn briefing(&self, art: &Art, manifest: &Value) -> Result<Option<(&'static str, Value)>> {
        let entries = manifest["tiles"].as_array().into_iter().flatten();
        let tiles: Vec<_> = entries.filter_map(|tile| Some(tile["tileIndex"].as_u64()? as u32)).collect();
        let own = json!({ "view": view::describe(art.terrain, &tiles)?, "roads": art.terrain.features().roads });
        Ok(Some(("world/data/world.json", merged([manifest.clone(), own]))))
    }

    fn write_companion(&self, _: &Terrain, _: &[(&Piece, Facts)], out: &mut dyn Write) -> Result<()> {
        Ok(out.write_all(include_bytes!("../../../assets/engines/scene/README.txt"))?)
    }
}
