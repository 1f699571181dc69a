//! The larger pieces of a world's decor, and the models that stand for them.

use glam::{Vec2, Vec3, Vec4};
use half::f16;
use serde_json::{Value, json};

use super::models::Individual;
use crate::Terrain;
use crate::catalogue::{SizedModel, linear, linear_level};
use crate::export::json::merged;
use crate::foundation::math::fingerprint;
use crate::placement::{Placement, Prop, Rule};
use crate::terrain::{Plot, Rect};

/// The least metres across a piece that is exported.
const LEAST_ACROSS: f32 = 1.5;
/// Metres beyond a tile within which a building may clear its decor.
const BUILDING_REACH: f64 = 100.0;

pub(in crate::export) struct Decor(pub(super) Placement);

impl Decor {
    pub const RECORD: &str = "32 bytes, little-endian: f32 x, y, z; i16 x, y, z, w of the rotation's quaternion, in 32767ths; f16 scale across, scale up; f16 red, green, blue, which multiply its linear colour; u16 model";

    /// Every model's file is 2 m across, whatever the rule.
    fn individual(&self, number: usize, variant: usize) -> Individual {
        let model = &self.0.catalogue.models[number];
        let sized = SizedModel { model: number, height: 2.0 * model.tallness, radius: 1.0, color: model.color };
        Individual { sized, variant, is_decor: true }
    }

    fn variants(&self) -> impl Iterator<Item = (&Rule, Individual)> {
        self.0.decor.iter().flat_map(move |rule| {
            (0..self.count(rule)).map(move |variant| (rule, self.individual(rule.model, variant)))
        })
    }

    fn count(&self, rule: &Rule) -> usize {
        self.0.catalogue.models[rule.model].variants()
    }

    pub(super) fn individuals(&self) -> impl Iterator<Item = Individual> {
        self.variants().map(|(_, individual)| individual)
    }

    /// The manifest's list, which a record's last field counts through.
    pub fn models(&self) -> Value {
        let entry = |(rule, individual): (&Rule, Individual)| {
            let (catalogue, usual) = (&self.0.catalogue, rule.size[0].max(LEAST_ACROSS).midpoint(rule.size[1]));
            merged([
                individual.describe(catalogue, usual / 2.0),
                json!({ "isSolid": catalogue.models[rule.model].can_be_stood_on() }),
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
                self.0.catalogue.model_of_marker(marker).map(|it| it.radius),
                marker.scale,
            )
        };
        fingerprint(&(
            self.models(),
            terrain.document().markers.iter().filter(is_near).map(building).collect::<Vec<_>>(),
        ))
    }

    /// Each piece on a plot, with its model's number.
    pub fn on(&self, plot: &Plot) -> impl Iterator<Item = (u16, Prop)> + use<> {
        let start = |rule: usize| self.0.decor[..rule].iter().map(|rule| self.count(rule)).sum();
        let starts: Vec<usize> = (0..self.0.decor.len()).map(start).collect();
        self.0
            .decor_on(plot, LEAST_ACROSS)
            .into_iter()
            .map(move |(rule, prop)| ((starts[rule] + prop.variant()) as u16, prop))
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

    pub(super) fn new(mut placement: Placement) -> Self {
        placement.decor.retain(|rule| rule.size[1] > LEAST_ACROSS);
        Self(placement)
    }
}
