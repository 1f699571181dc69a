//! The rules that span several keys, which a schema cannot state.

use std::collections::HashSet;

use super::fault::{Checked, Fault, Under, closest, excerpt, require};
use super::parse::from_value;
use super::{
    Band, Biome, Climate, Crater, Document, FOREST, Landform, Layer, LayerOptions, MAX_TILES, Marker, Mask, Material,
    Objects, Shape,
};

/// The most grid cells along a side of the world.
pub(crate) const MAX_CELLS: u32 = 1 << 20;
/// The most landforms that all `scatter` layers may make together.
const MAX_COPIES: u64 = 1_000_000;
/// The most points that all copies of ridges may have together.
const MAX_COPIED_POINTS: u64 = 250_000_000;
/// The most entries that erode, each of which keeps up to 3 MB.
const MAX_ERODED: usize = 1000;
/// The most trees or objects that one layer's density may ask for.
const MAX_INSTANCES: f64 = 2e9;

impl Document {
    /// Holds a document that was changed in memory to the same rules as a file.
    pub fn validate(&self) -> anyhow::Result<()> {
        from_value(serde_json::to_value(self)?)?;
        Ok(())
    }

    /// The quick part of [`Self::validate`], for a document whose values are each known to be in range.
    #[cfg(feature = "viewer")]
    pub fn check_relations(&self) -> anyhow::Result<()> {
        Ok(self.check_consistency()?)
    }

    /// Holds the document to the tiles and the square metres that the world really has.
    pub fn check_fit(&self, tiles: [u32; 2], area: f64) -> anyhow::Result<()> {
        Ok(self.check_within(Extent { tiles, area })?)
    }

    pub(super) fn check_consistency(&self) -> Checked {
        self.check_extent()?;
        let (tiles, side) = (self.tile_counts(), self.tile_size.unwrap_or(Self::DEFAULT_TILE_SIZE));
        let area = f64::from(tiles[0] * tiles[1]) * side * side;
        // An elevation file may bring tiles of its own, which are counted when it is read.
        let has_own_tiles = self.heightmap.is_some() && self.tiles.is_none() && self.grid.is_none();
        self.check_within(Extent { tiles: if has_own_tiles { [MAX_TILES; 2] } else { tiles }, area })
    }

    fn check_within(&self, extent: Extent) -> Checked {
        if let Some(heightmap) = &self.heightmap {
            require(heightmap.path.all().iter().all(|path| !path.0.is_empty()), "heightmap", || {
                "needs a \"path\"".into()
            })?;
            let is_ordered = heightmap.crop.is_none_or(|[west, south, east, north]| west < east && south < north);
            require(is_ordered, "crop", || "expected [west, south, east, north]".into()).under("heightmap")?;
        }
        if let Some([low, high]) = self.altitude_range {
            require(low < high, "altitudeRange", || format!("{low} must be less than {high}"))?;
        }
        if let Some(Climate { tree_line, snow_line, .. }) = self.climate {
            let is_above = || format!("{snow_line} must be more than treeLine, which is {tree_line}");
            require(snow_line > tree_line, "snowLine", is_above).under("climate")?;
        }
        let mut names = HashSet::new();
        each(&self.biomes, |biome| Self::check_biome(biome, extent, &mut names)).under("biomes")?;
        let materials = self.effective_materials();
        require(materials.len() <= 256, "biomes", || {
            format!("they have {} materials; the limit is 256", materials.len())
        })?;
        self.check_materials().under("materials")?;
        self.check_forest(extent).under("forest")?;
        let mut labels = HashSet::from([FOREST]);
        each(&self.objects, |objects| Self::check_objects(objects, extent, &mut labels)).under("objects")?;
        let objects = self.effective_objects();
        labels.extend(objects.iter().map(Objects::label));
        let material_ids = materials.iter().filter_map(|material| material.id).collect();
        let mut layers = LayerCheck {
            tiles: extent.tiles.iter().product(),
            material_ids,
            labels,
            copies: 0,
            copied_points: 0,
            eroded: 0,
        };
        each(&self.layers, |layer| layers.check(layer)).under("layers")?;
        each(&self.edits, |layer| layers.check(layer)).under("edits")?;
        each(&self.roads, |road| road.check(&self.markers)).under("roads")?;
        each(&self.markers, |marker| extent.check_marker(marker)).under("markers")
    }

    fn check_extent(&self) -> Checked {
        if let Some(grid) = &self.grid {
            require(self.tiles.is_none(), "tiles", || "give either \"tiles\" or \"grid\", not both".into())?;
            require(grid.0.iter().flatten().any(|&ground| ground), "grid", || "no tile is ground (\"g\")".into())?;
        }
        let [columns, rows] = self.tile_counts();
        let cells = columns.max(rows) * self.segments.unwrap_or(Self::DEFAULT_SEGMENTS);
        require(cells <= MAX_CELLS, "segments", || {
            format!("{columns}×{rows} tiles would be {cells} cells a side; the limit is {MAX_CELLS}")
        })
    }

    fn check_materials(&self) -> Checked {
        let mut taken = [None; 256];
        for (index, material) in self.materials.iter().enumerate() {
            let id = material.id.map_or(index, usize::from);
            if let Some(other) = taken[id].replace(index) {
                return Err(Fault::new(format!("materials[{other}] already has the id {id}"))).under("id").under(index);
            }
            check_ground_mask(material.mask.as_ref()).under(index)?;
        }
        Ok(())
    }

    fn check_biome<'a>(biome: &'a Biome, extent: Extent, names: &mut HashSet<&'a str>) -> Checked {
        require(names.insert(&biome.name.0), "name", || format!("\"{}\" is in the list already", biome.name.0))?;
        check_ground_mask(biome.mask.as_ref())?;
        let is_circular = biome.mask.as_ref().is_some_and(|mask| mask.biome.is_some());
        require(!is_circular, "biome", || "a biome's own mask cannot use this".into()).under("mask")?;
        let material = |material: &Material| {
            require(material.id.is_none(), "id", || "a biome's materials are numbered in order; remove it".into())?;
            check_ground_mask(material.mask.as_ref())
        };
        each(&biome.materials, material).under("materials")?;
        each(biome.trees.as_deref().unwrap_or_default(), |trees| check_mask(trees.mask.as_ref())).under("trees")?;
        let (objects, mut labels) = (biome.objects.as_deref().unwrap_or_default(), HashSet::new());
        each(objects, |objects| Self::check_objects(objects, extent, &mut labels)).under("objects")
    }

    fn check_forest(&self, extent: Extent) -> Checked {
        let Some(forest) = &self.forest else { return Ok(()) };
        in_order("altitudeMin", forest.altitude_min, "altitudeMax", forest.altitude_max)?;
        in_order("minScale", forest.min_scale, "maxScale", forest.max_scale)?;
        extent.check_instances("density", forest.density.unwrap_or(0.0) / 10_000.0)?;
        check_mask(forest.mask.as_ref())
    }

    fn check_objects<'a>(objects: &'a Objects, extent: Extent, labels: &mut HashSet<&'a str>) -> Checked {
        require(labels.insert(objects.label()), "name", || {
            format!("\"{}\" is taken; give this layer a name of its own", excerpt(objects.label()))
        })?;
        ascending("scale", objects.scale)?;
        ascending("rotation", objects.rotation)?;
        extent.check_instances("spacing", 1.0 / (objects.spacing * objects.spacing))?;
        check_mask(objects.mask.as_ref())
    }
}

/// How large the world is.
#[derive(Clone, Copy)]
struct Extent {
    tiles: [u32; 2],
    /// In square metres.
    area: f64,
}

impl Extent {
    fn check_instances(self, key: &str, per_square_metre: f64) -> Checked {
        let count = self.area * per_square_metre;
        require(count <= MAX_INSTANCES, key, || {
            format!("this makes up to {count:.0} in the world; the limit is {MAX_INSTANCES}")
        })
    }

    fn check_marker(self, marker: &Marker) -> Checked {
        let Some([column, row]) = marker.cell else { return Ok(()) };
        let [columns, rows] = self.tiles;
        require(marker.position.is_none(), "cell", || "give either \"position\" or \"cell\", not both".into())?;
        require(marker.pad.is_none(), "pad", || "needs a \"position\" in place of \"cell\"".into())?;
        require(column < columns && row < rows, "cell", || {
            format!("[{column}, {row}] is outside the world; expected [0, 0] to [{}, {}]", columns - 1, rows - 1)
        })
    }
}

/// What layers may refer to, and how many copies they have made so far.
struct LayerCheck<'a> {
    tiles: u32,
    material_ids: Vec<u8>,
    labels: HashSet<&'a str>,
    copies: u64,
    copied_points: u64,
    eroded: usize,
}

impl LayerCheck<'_> {
    fn check(&mut self, layer: &Layer) -> Checked {
        if let Some(tile) = layer.options.tile {
            require(tile < self.tiles, "tile", || {
                format!("there is no tile {tile}; expected 0 to {}", self.tiles - 1)
            })?;
        }
        if let Some(mask) = &layer.options.mask {
            check_mask(Some(mask))?;
            check_layer_mask(mask).under("mask")?;
        }
        check_unused_keys(layer)?;
        self.eroded += usize::from(layer.options.eroded || matches!(layer.shape, Shape::Erode(_)));
        require(self.eroded <= MAX_ERODED, "type", || format!("at most {MAX_ERODED} entries can erode"))?;
        match &layer.shape {
            Shape::Crater(crater) => check_crater(crater),
            Shape::Scatter(scatter) => {
                self.copies += u64::from(scatter.count);
                require(self.copies <= MAX_COPIES, "count", || {
                    format!("the scatter layers make {} copies in all; the limit is {MAX_COPIES}", self.copies)
                })?;
                ascending("scale", scatter.scale)?;
                match &scatter.landform {
                    Landform::Crater(crater) => check_crater(crater).under("landform"),
                    Landform::Ridge(ridge) => {
                        self.copied_points += u64::from(scatter.count) * ridge.points.len() as u64;
                        require(self.copied_points <= MAX_COPIED_POINTS, "count", || {
                            format!(
                                "the copies of ridges have {} points in all; the limit is {MAX_COPIED_POINTS}",
                                self.copied_points
                            )
                        })
                    }
                    Landform::Mountain(_) | Landform::Plateau(_) => Ok(()),
                }
            }
            Shape::Paint(paint) => paint.material.map_or(Ok(()), |id| {
                let ids = &self.material_ids;
                require(ids.contains(&id), "material", || format!("no material has the id {id}; the ids are {ids:?}"))
            }),
            Shape::Plant(plant) if plant.layer == super::DECOR => Ok(()),
            Shape::Plant(plant) => self.check_label(&plant.layer),
            Shape::Place(place) => self.check_label(&place.layer),
            Shape::Remove(remove) => self.check_label(&remove.layer),
            _ => Ok(()),
        }
    }

    fn check_label(&self, label: &str) -> Checked {
        require(self.labels.contains(label), "layer", || {
            let mut known: Vec<_> = self.labels.iter().copied().collect();
            known.sort_unstable();
            let guess = closest(label, known).map(|name| format!("; did you mean \"{}\"?", excerpt(name)));
            format!(
                "\"{}\" is neither \"{FOREST}\" nor an entry of \"objects\"{}",
                excerpt(label),
                guess.unwrap_or_default()
            )
        })
    }
}

fn each<'a, T>(items: &'a [T], mut check: impl FnMut(&'a T) -> Checked) -> Checked {
    items.iter().enumerate().try_for_each(|(index, item)| check(item).under(index))
}

fn in_order(low_key: &str, low: f64, high_key: &str, high: f64) -> Checked {
    require(low <= high, low_key, || format!("{low} is more than {high_key}, which is {high}"))
}

fn ascending(key: &str, [low, high]: [f64; 2]) -> Checked {
    require(low <= high, key, || format!("the smaller number comes first: [{high}, {low}]"))
}

impl Shape {
    /// Most types have no use for some of the keys that all layers share.
    pub fn unused_keys(&self) -> &'static [&'static str] {
        match self {
            Self::Place(_) | Self::Remove(_) => &["blend", "base", "strength", "mask", "eroded", "resurface"],
            Self::Plant(_) => &["blend", "base", "strength", "eroded", "resurface"],
            Self::Lake(_) => &["blend", "base", "strength", "mask", "eroded", "resurface"],
            Self::Paint(_) | Self::Erode(_) => &["blend", "base", "eroded", "resurface"],
            Self::Mountain(_)
            | Self::Crater(_)
            | Self::Plateau(_)
            | Self::Ridge(_)
            | Self::Valley(_)
            | Self::Stamp(_) => &[],
            _ => &["eroded", "resurface"],
        }
    }
}

fn check_unused_keys(layer: &Layer) -> Checked {
    let (options, usual) = (&layer.options, LayerOptions::default());
    let given = [
        ("blend", options.blend != usual.blend),
        ("base", options.base != usual.base),
        ("strength", options.strength != usual.strength),
        ("mask", options.mask.is_some()),
        ("eroded", options.eroded),
        ("resurface", options.resurface),
    ];
    match given.into_iter().find(|(key, given)| *given && layer.shape.unused_keys().contains(key)) {
        Some((key, _)) => Err(Fault::of_key(key, "this type does not use it; remove it")),
        None => Ok(()),
    }
}

fn check_crater(crater: &Crater) -> Checked {
    require(crater.floor_radius < crater.radius, "floorRadius", || {
        format!("{} must be less than radius, which is {}", crater.floor_radius, crater.radius)
    })
}

fn check_mask(mask: Option<&Mask>) -> Checked {
    let Some(mask) = mask else { return Ok(()) };
    for (key, band) in mask.bands() {
        if let Some((min, max)) = band.as_ref().and_then(|band| band.min.zip(band.max)) {
            in_order("min", min, "max", max).under(key).under("mask")?;
        }
    }
    Ok(())
}

fn check_no_materials(mask: &Mask) -> Checked {
    match mask.materials {
        Some(_) => Err(Fault::of_key("materials", "only the masks of the forest and objects can use this")),
        None => Ok(()),
    }
}

/// For a mask that has a say in which material lies where.
fn check_ground_mask(mask: Option<&Mask>) -> Checked {
    check_mask(mask)?;
    mask.map_or(Ok(()), check_no_materials).under("mask")
}

impl Mask {
    /// Water, climate and roads come after the layers, whose masks therefore cannot have these keys.
    pub const LATE_KEYS: [&str; 16] = [
        "flow",
        "wetness",
        "sediment",
        "strata",
        "snow",
        "ice",
        "shore",
        "sand",
        "sea",
        "warmth",
        "moisture",
        "shelter",
        "biome",
        "materials",
        "road",
        "trail",
    ];

    /// All but `aspect`, whose ends may come in either order.
    fn bands(&self) -> [(&str, &Option<Band>); 16] {
        macro_rules! named {
            ($($key:ident)*) => { [$((stringify!($key), &self.$key)),*] };
        }
        named!(altitude height slope curvature flow wetness sediment strata snow ice shore sand sea warmth moisture shelter)
    }
}

fn check_layer_mask(mask: &Mask) -> Checked {
    check_no_materials(mask)?;
    let others = [("biome", mask.biome.is_some()), ("road", mask.road), ("trail", mask.trail)];
    let mut used = mask.bands().map(|(key, band)| (key, band.is_some())).into_iter().chain(others);
    match used.find(|(key, used)| *used && Mask::LATE_KEYS.contains(key)) {
        Some((key, _)) => Err(Fault::of_key(key, "only the masks of materials, the forest and objects can use this")),
        None => Ok(()),
    }
}
