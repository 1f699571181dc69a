//! What there is to hear at one point of a world.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::signal::panned;
use crate::catalogue::Footing;
use crate::explore::{Habitat, Scene, dampness, falling, is_leafy, sleet};
use crate::foundation::math::{lerp, saturate, smoothstep};
use crate::motion::EYE_HEIGHT;
use crate::placement::Stretch;
use crate::terrain::Rect;
use crate::world::{Point, Season, View};

/// The metres beyond which no water is heard.
const EARSHOT: f32 = 700.0;
/// The metres of ground above the line to a sound that halve its clarity.
const MUFFLING: f32 = 10.0;
/// The least drop over run at which a river is heard as a fall.
const FALLING_GRADE: f32 = 0.5;
/// The metres above the ground at which the things on it are half as loud.
const ALOFT: f32 = 35.0;

/// A kind of sound, wherever it comes from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Source {
    /// From 0 to 1.
    pub level: f32,
    /// Toward it on the map. It is shorter for one that is all round.
    pub way: Vec2,
    /// From 1 near by in the open to 0 far off or behind a hill.
    pub clarity: f32,
}

/// Each number is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ambience {
    /// The wind at the ear; and that in needles, in leaves and in grass.
    pub(super) wind: f32,
    pub(super) rustles: Vec3,
    pub(super) rain: f32,
    /// How much of that falls on crowns overhead.
    pub(super) canopy: f32,
    pub(super) stream: Source,
    pub(super) fall: Source,
    pub(super) surf: Source,
    pub(super) songbirds: f32,
    pub(super) crickets: f32,
    pub(super) footing: Footing,
}

/// The sum of the parts of a source, each weighted by its power at the ear.
#[derive(Default)]
struct Gathering {
    power: f32,
    way: Vec2,
    clarity: f32,
}

impl Source {
    /// Each ear's gain, and the clarity. `right` is toward the right ear.
    pub fn heard(self, right: Vec2) -> (Vec2, f32) {
        (panned(self.way.dot(right)) * self.level, self.clarity)
    }
}

impl Gathering {
    /// `power` is as it would be a metre away.
    fn add(&mut self, scene: &Scene, ear: Vec3, at: Vec3, power: f32) {
        let distance = ear.distance(at);
        let buried = |step: u8| {
            let point = ear.lerp(at, f32::from(step) / 6.0);
            scene.relief.heights.sample(scene.terrain.lattice(), point.x.into(), point.z.into()) - point.y
        };
        // The relief is too coarse to hide what is near.
        let hidden = (1..6).map(buried).fold(0.0, f32::max) * smoothstep(15.0, 60.0, distance);
        let open = 1.0 / (1.0 + hidden / MUFFLING);
        let power = power * open * open * (1.0 - distance / EARSHOT).max(0.0).powi(2) / (distance * distance + 4.0);
        self.power += power;
        self.way += (at - ear).xz() / (distance + 0.5) * power;
        self.clarity += open / (1.0 + distance / 120.0) * power;
    }

    fn source(self) -> Source {
        let share = 1.0 / self.power.max(1e-12);
        Source { level: (self.power / (1.0 + self.power)).sqrt(), way: self.way * share, clarity: self.clarity * share }
    }
}

/// The streams, and the falls. Water is louder as there is more of it, and as it drops faster.
fn rivers(scene: &Scene, ear: Vec3) -> [Source; 2] {
    let mut sums = <[Gathering; 2]>::default();
    for river in scene.terrain.features().rivers {
        for ([above, below], width) in river.points.array_windows().map(|ends| ends.map(Vec3::from)).zip(&river.widths)
        {
            if above.xz().distance_squared(ear.xz()) < EARSHOT * EARSHOT {
                let (along, drop) = (below - above, (above.y - below.y).max(0.0));
                let nearest = above + along * saturate((ear - above).dot(along) / along.length_squared().max(1e-6));
                let is_fall = drop > FALLING_GRADE * along.xz().length();
                sums[usize::from(is_fall)].add(
                    scene,
                    ear,
                    nearest,
                    width.sqrt() * (0.03 * along.length() + 1.6 * drop),
                );
            }
        }
    }
    sums.map(Gathering::source)
}

/// The shore is looked for on every side.
fn surf(scene: &Scene, view: &View, ear: Vec3) -> Source {
    const BEARINGS: u8 = 16;
    let (mut sum, Some(sea)) = (Gathering::default(), scene.terrain.features().sea_level) else {
        return Source::default();
    };
    let is_sea =
        |at: Vec2| f64::from(scene.relief.heights.sample(scene.terrain.lattice(), at.x.into(), at.y.into())) < sea;
    for way in (0..BEARINGS).map(|step| Vec2::from_angle(std::f32::consts::TAU * f32::from(step) / f32::from(BEARINGS)))
    {
        let mut distances = std::iter::successors(Some(6.0), |metres| Some(metres * 1.35).filter(|&it| it < EARSHOT));
        if let Some(metres) = distances.find(|&metres| is_sea(ear.xz() + way * metres) != is_sea(ear.xz())) {
            sum.add(
                scene,
                ear,
                (ear.xz() + way * metres).extend(sea as f32 + 1.0).xzy(),
                metres * (0.5 + 3.0 * view.wind as f32),
            );
        }
    }
    sum.source()
}

fn footing(scene: &Scene, habitat: Habitat, eye: DVec3) -> Footing {
    let (terrain, at) = (&scene.terrain, eye.xz());
    let spot = Rect::around(&[Point(at.into())], 0.0);
    let window = terrain.lattice().covering(spot, 0);
    if window.is_empty() {
        return Footing::default();
    }
    let ids = terrain.ids_and_colors(&terrain.samples(window)).0;
    let material = terrain.materials().iter().find(|material| material.id == Some(ids[0]));
    match material.map(|material| scene.catalogue.surface_of(material).footing).unwrap_or_default() {
        _ if terrain.water_at(at.x, at.y).is_some_and(|water| eye.y - f64::from(water.surface) < EYE_HEIGHT) => {
            Footing::Water
        }
        _ if habitat.snow == 1.0 => Footing::Snow,
        _ if Stretch::near(terrain, spot, 1.0).iter().any(|way| way.is_within(0.0, at.as_vec2())) => Footing::Gravel,
        Footing::Grass | Footing::Earth if habitat.wood > 0.5 => Footing::Litter,
        footing => footing,
    }
}

impl Ambience {
    pub fn at(scene: &Scene, view: &View, eye: DVec3) -> Self {
        let (ear, here, document) = (eye.as_vec3(), Habitat::at(scene, view, eye.xz()), scene.terrain.document());
        let around = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
            .map(|way| Habitat::at(scene, view, eye.xz() + way * 40.0));
        let mean = |part: fn(&Habitat) -> f32| around.iter().map(part).sum::<f32>() / around.len() as f32;
        let (wood, meadow, near) =
            (mean(|it| it.wood), mean(|it| it.meadow), 1.0 / (1.0 + ((ear.y - here.ground).max(0.0) / ALOFT).powi(2)));
        let ([lowest, highest], [rainy, snowy]) = (scene.relief.range, sleet(scene, view));
        let height = saturate((ear.y - lowest) / (highest - lowest).max(500.0));
        let wind = view.wind as f32 * (0.45 + 0.4 * height + 0.5 * lerp(0.7, here.exposure, near));
        let leafy = f32::from(is_leafy(scene) && view.season != Season::Winter);
        let (rain, sun, warmth) =
            (falling(view), view.sun_elevation as f32, [0.6, 1.0, 0.4, 0.0][view.season as usize]);
        let fine = near * smoothstep(0.3, 0.05, rain) * smoothstep(1.0, 0.6, view.wind as f32);
        let chorus = if view.sun_azimuth.rem_euclid(360.0) < 180.0 { smoothstep(25.0, 5.0, sun) } else { 0.0 };
        let [stream, fall] = rivers(scene, ear);
        Self {
            wind: saturate(wind * (1.0 - 0.7 * wood * near)),
            rustles: Vec3::new(wood * (1.0 - leafy), wood * leafy, meadow) * saturate(wind) * near,
            rain: rain * smoothstep(snowy, rainy, ear.y) * lerp(0.4, 1.0, near),
            canopy: here.wood * near,
            stream,
            fall,
            surf: surf(scene, view, ear),
            songbirds: fine
                * smoothstep(-7.0, -1.0, sun)
                * (wood + 0.35 * meadow)
                * (0.4 + 0.6 * chorus)
                * [1.0, 0.8, 0.3, 0.1][view.season as usize],
            crickets: fine
                * smoothstep(4.0, -5.0, sun)
                * warmth
                * (meadow + 0.4 * wood).max(0.6 - dampness(document))
                * smoothstep(snowy - 600.0, snowy - 1200.0, here.ground),
            footing: if near > 0.8 && !scene.terrain.is_preview() {
                footing(scene, here, eye)
            } else {
                Footing::default()
            },
        }
    }

    /// Goes a share of the way to another.
    pub(super) fn approach(&mut self, other: &Self, share: f32) {
        let numbers = [&mut self.wind, &mut self.rain, &mut self.canopy, &mut self.songbirds, &mut self.crickets];
        // The offset keeps them from dwindling to where they are slow.
        let follow = |own: &mut f32, other: f32| *own = lerp(*own, other + 1e-9, share);
        numbers
            .into_iter()
            .zip([other.wind, other.rain, other.canopy, other.songbirds, other.crickets])
            .for_each(|(own, other)| follow(own, other));
        for (own, other) in
            [(&mut self.stream, other.stream), (&mut self.fall, other.fall), (&mut self.surf, other.surf)]
        {
            follow(&mut own.level, other.level);
            follow(&mut own.clarity, other.clarity);
            own.way = own.way.lerp(other.way + 1e-9, share);
        }
        (self.rustles, self.footing) = (self.rustles.lerp(other.rustles + 1e-9, share), other.footing);
    }
}
