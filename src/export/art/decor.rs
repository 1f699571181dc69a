//! The larger pieces of a world's decor, and the models that stand for them.

use glam::{Vec2, Vec3, Vec4};
use half::f16;
use serde_json::{Value, json};

use super::models::Individual;
use crate::Terrain;
use crate::catalogue::{SizedModel, linear, linear_level};
use crate::export::json::merged;
use crate::foundation::math::fingerprint;
use crate::placement::{Placement, Prop};
use crate::terrain::{Plot, Rect};
use crate::world::WaysideUse;

/// The least metres across a piece that is exported.
const LEAST_ACROSS: f32 = 1.5;
/// Metres beyond a tile within which a building may clear its decor.
const BUILDING_REACH: f64 = 100.0;

pub(in crate::export) struct Decor {
    placement: Box<Placement>,
    /// The model of each rule, and then of each kind by the wayside that is exported, with the usual metres across it.
    kinds: Vec<(usize, f32)>,
}

impl Decor {
    pub const RECORD: &str = "32 bytes, little-endian: f32 x, y, z; i16 x, y, z, w of the rotation's quaternion, in 32767ths; f16 scale across, scale up; f16 red, green, blue, which multiply its linear colour; u16 model";

    /// Every model's file is 2 m across, whatever the rule.
    fn individual(&self, number: usize, variant: usize) -> Individual {
        let model = &self.placement.catalogue.models[number];
        let sized = SizedModel { model: number, height: 2.0 * model.tallness, radius: 1.0, color: model.color };
        Individual { sized, variant, is_decor: true }
    }

    fn variants(&self) -> impl Iterator<Item = (f32, Individual)> {
        self.kinds.iter().flat_map(move |&(model, usual)| {
            (0..self.count(model)).map(move |variant| (usual, self.individual(model, variant)))
        })
    }

    fn count(&self, model: usize) -> usize {
        self.placement.catalogue.models[model].variants()
    }

    pub(super) fn individuals(&self) -> impl Iterator<Item = Individual> {
        self.variants().map(|(_, individual)| individual)
    }

    /// The manifest's list, which a record's last field counts through.
    pub fn models(&self) -> Value {
        let entry = |(usual, individual): (f32, Individual)| {
            let catalogue = &self.placement.catalogue;
            let model = &catalogue.models[individual.sized.model];
            merged([
                individual.describe(catalogue, usual / 2.0),
                json!({ "isSolid": model.can_be_stood_on() || model.is_building() }),
            ])
        };
        self.variants().map(entry).collect()
    }

    /// A hash of what decides the decor in a rectangle, besides the ground.
    pub fn stamp(&self, terrain: &Terrain, rect: Rect) -> u64 {
        let is_near = |marker: &&crate::world::Marker| {
            let [x, z] = terrain.lattice().marker_position(marker).0;
            marker.model.is_some() && rect.grow(BUILDING_REACH).contains(x, z)
        };
        let building = |marker| {
            (
                terrain.lattice().marker_position(marker).0,
                self.placement.catalogue.model_of_marker(marker).map(|it| it.radius),
                marker.scale,
            )
        };
        let wayside = self.placement.wayside.within(terrain, rect.grow(BUILDING_REACH));
        let stamp = fingerprint(&(
            self.models(),
            terrain.document().markers.iter().filter(is_near).map(building).collect::<Vec<_>>(),
        ));
        wayside.fold(stamp, |stamp, (_, prop)| fingerprint(&(stamp, bytemuck::bytes_of(&prop))))
    }

    /// Each piece on a plot, with its model's number.
    pub fn on(&self, plot: &Plot) -> impl Iterator<Item = (u16, Prop)> + use<> {
        let start = |kind: usize| self.kinds[..kind].iter().map(|&(model, _)| self.count(model)).sum();
        let starts: Vec<usize> = (0..self.kinds.len()).map(start).collect();
        let (mut pieces, rules) = (self.placement.decor_on(plot, LEAST_ACROSS), self.placement.decor.len());
        pieces
            .extend(self.placement.wayside.within(plot.terrain, plot.bounds).map(|(kind, prop)| (rules + kind, prop)));
        pieces.into_iter().filter_map(move |(kind, prop)| Some(((starts.get(kind)? + prop.variant()) as u16, prop)))
    }

    /// See [`Self::RECORD`].
    pub fn record(&self, model: u16, prop: &Prop) -> impl Iterator<Item = u8> + use<> {
        let sized = self.individual(prop.model(), 0).sized;
        let scale = Vec2::new(prop.radius() / sized.radius, prop.height() / sized.height);
        let tint = Vec3::from(prop.color.map(linear_level)) / linear(sized.color);
        let rotation = (Vec4::from(prop.rotation()) * 32_767.0).round().as_i16vec4().to_array().map(i16::cast_unsigned);
        let halves = [scale.x, scale.y, tint.x, tint.y, tint.z].map(|value| f16::from_f32(value).to_bits());
        let shorts = rotation.into_iter().chain(halves).chain([model]).flat_map(u16::to_le_bytes);
        prop.position.to_array().into_iter().flat_map(f32::to_le_bytes).chain(shorts)
    }

    pub(super) fn new(terrain: &Terrain, mut placement: Placement) -> Self {
        placement.decor.retain(|rule| rule.size[1] > LEAST_ACROSS);
        let ruled =
            placement.decor.iter().map(|rule| (rule.model, rule.size[0].max(LEAST_ACROSS).midpoint(rule.size[1])));
        let wayside = placement.wayside.kinds.iter().filter(|_| terrain.document().wayside == WaysideUse::Exported);
        Self { kinds: ruled.chain(wayside.copied()).collect(), placement: placement.into() }
    }
}
