//! `manifest.json`, and the other files that describe the whole world.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::art::Art;
use super::json::merged;
use super::naming::file_stem;
use super::options::Format;
use super::pack::Piece;
use super::store::Unit;
use crate::Terrain;
use crate::formats::elevation::SIGNATURE;
use crate::terrain::{Lattice, Population, ScatterLayer};
use crate::world::{Marker, Material, Point};

const MANIFEST: &str = "manifest.json";
/// Rivers, lakes, roads and bridges, as lines and outlines.
const FEATURES: &str = "features.json";

/// The files that `write` makes.
pub(super) fn names(terrain: &Terrain) -> Vec<&'static str> {
    let document = terrain.document();
    let has_features = document.hydrology.is_some() || !document.roads.is_empty();
    has_features.then_some(FEATURES).into_iter().chain([MANIFEST]).collect()
}

/// Whether the folder has a manifest that we wrote for this format.
pub(super) fn is_ours(folder: &Path, format: Format) -> bool {
    let mut start = Vec::new();
    _ = std::fs::File::open(folder.join(MANIFEST)).map(|file| file.take(100).read_to_end(&mut start));
    let start: String = String::from_utf8_lossy(&start).split_whitespace().collect();
    start.starts_with(&format!("{{\"generator\":\"{SIGNATURE}\",\"format\":\"{}\"", format.name()))
}

pub(super) fn read(folder: &Path) -> Result<Value> {
    let path = folder.join(MANIFEST);
    serde_json::from_slice(&std::fs::read(&path)?).with_context(|| format!("{} is damaged", path.display()))
}

/// With `art`, it names the files of that too.
pub(super) fn describe(
    terrain: &Terrain,
    art: Option<&Art>,
    format: Format,
    layout: Value,
    pieces: Vec<Value>,
) -> Value {
    let (lattice, document) = (terrain.lattice(), terrain.document());
    let material = |material: &Material| {
        let own = json!({ "id": material.id, "name": material.name, "color": material.color, "roughness": material.roughness });
        merged([own, art.map(|art| json!({ "textures": art.textures_of(material) })).into()])
    };
    let layer = |layer| merged([scatter_layer(layer), art.map(|art| json!({ "models": art.models_of(layer) })).into()]);
    let marker =
        |entry| merged([marker(terrain, entry), art.map(|art| json!({ "model": art.model_on(entry) })).into()]);
    let head = json!({
        "generator": SIGNATURE,
        "format": format.name(),
        "version": 1,
        "seed": document.seed,
        "conventions": {
            "unit": "metre",
            "axes": "X east, Y up, Z south; the world is centred on the origin",
            "images": "rows from north to south, and west to east within a row",
            "tileIndex": "row * columns + column, from the north-west",
        },
        "worldSize": terrain.bounds().size(),
        "origin": terrain.bounds().min,
        "columns": lattice.tiles[0],
        "rows": lattice.tiles[1],
        "tileSize": lattice.tile_size,
        "segments": lattice.segments,
        "spacing": lattice.spacing(0),
    });
    let tail = json!({
        "materials": terrain.materials().iter().map(material).collect::<Value>(),
        "scatterLayers": terrain.scatter_layers().iter().map(layer).collect::<Value>(),
        "markers": document.markers.iter().map(marker).collect::<Value>(),
        "places": crate::places::places(terrain),
        (if format == Format::Godot { "pieces" } else { "tiles" }): pieces,
    });
    merged([head, layout, art.map(Art::meshes).into(), tail])
}

pub(super) fn write(terrain: &Terrain, manifest: &Value, out: &Unit) -> Result<()> {
    if names(terrain).contains(&FEATURES) {
        out.write(FEATURES, &serde_json::to_vec(&terrain.features())?)?;
    }
    out.write(MANIFEST, format!("{manifest:#}\n").as_bytes())
}

/// The start of a tile's entry in the manifest.
pub(super) fn tile_entry(lattice: &Lattice, piece: &Piece, [low, high]: [f64; 2]) -> Value {
    let ([column, row], rect) = (column_and_row(lattice, piece), lattice.rect(piece.window));
    json!({
        "tileIndex": piece.index,
        "column": column,
        "row": row,
        "origin": rect.min,
        "size": rect.size(),
        "minHeight": low,
        "maxHeight": high,
    })
}

pub(super) fn column_and_row(lattice: &Lattice, tile: &Piece) -> [u32; 2] {
    [tile.index % lattice.tiles[0], tile.index / lattice.tiles[0]]
}

fn scatter_layer(layer: &ScatterLayer) -> Value {
    let common =
        json!({ "name": layer.name, "fileStem": file_stem(&layer.name), "fullDensityPerHectare": layer.density * 1e4 });
    let own = match &layer.population {
        Population::Forest(forest) => {
            let species = json!(crate::catalogue::Catalogue::built_in().species_names(layer));
            json!({ "kind": "tree", "height": forest.height, "radius": forest.radius, "species": species })
        }
        Population::Objects(objects) => json!({ "kind": objects.kind, "size": objects.size }),
    };
    merged([common, own])
}

/// A marker's `[x, y, z]` on the ground.
pub(super) fn marker_position(terrain: &Terrain, marker: &Marker) -> [f64; 3] {
    let Point([x, z]) = terrain.lattice().marker_position(marker);
    [x, terrain.height_at(x, z).into(), z]
}

fn marker(terrain: &Terrain, marker: &Marker) -> Value {
    let position @ [x, _, z] = marker_position(terrain, marker);
    let tile = terrain.lattice().tile_at(x, z);
    json!({ "name": marker.name, "kind": marker.kind, "position": position, "tileIndex": tile, "data": marker.data, "rotation": marker.rotation, "scale": marker.scale })
}
