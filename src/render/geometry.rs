//! The first half of a frame: lists what may be seen, has the GPU choose among it, and draws its depth.

use glam::Vec2;

use super::budget::Budget;
use super::device::Gpu;
use super::device::pipeline::Workshop;
use super::device::recorder::{Attach, Depth, Recorder};
use super::frame::Frame;
use super::passes::choose::{Batch, ChoosePass, Drawn, Job, squares};
use super::passes::depth::{DepthPass, Seen};
use super::passes::patches::{Patches, Sheet};
use super::passes::shadows::Strip;
use super::resident::Resident;
use super::targets::Targets;
use crate::stream::{Selection, Streamer, Viewpoint};

/// The texels of a shadow map by which a level of detail in it may differ from its source.
const SHADOW_ERROR: f32 = 1.5;
/// The metres by which it always may, since the sun's width blurs a crown's shadow by more.
const PENUMBRA: f32 = 0.05;
/// The most that the error allowed grows to keep within the budget of triangles, and how fast it may: the logarithm of
/// its change in a second. Levels then dissolve into each other no faster than they do for a runner.
const MOST_COARSENESS: f32 = 4.0;
const COARSENING: f32 = 1.2;

/// What a frame is to draw.
pub(super) struct Sights<'a> {
    pub streamer: &'a Streamer,
    pub viewpoint: Viewpoint,
    /// What the selection was made from. The viewpoint may be anywhere on the lens.
    pub lens_middle: glam::DVec3,
    pub selection: &'a Selection,
    /// The near shadow map, if it is to be drawn, and any strips of the cascades.
    pub near: Option<Strip>,
    pub strips: Vec<Strip>,
    /// Since the last frame.
    pub seconds: f32,
}

struct Caster {
    strip: Strip,
    ground: Sheet,
    things: Job,
}

pub(super) struct Geometry {
    pub choose: ChoosePass,
    depth: DepthPass,
    pub patches: Patches,
    ground: Sheet,
    pub water: Sheet,
    bands: Vec<Job>,
    /// The near shadow map's comes first.
    casters: Vec<Caster>,
    has_near: bool,
    /// Multiplies the error allowed.
    coarseness: f32,
    /// By a recent frame.
    things: Drawn,
    /// Tests turn it off.
    pub culls_hidden: bool,
}

impl Geometry {
    pub fn new(workshop: &Workshop, has_imported: bool) -> Self {
        Self {
            choose: ChoosePass::new(workshop),
            depth: DepthPass::new(workshop, has_imported),
            patches: Patches::new(workshop.gpu),
            ground: Sheet::default(),
            water: Sheet::default(),
            bands: Vec::new(),
            casters: Vec::new(),
            has_near: false,
            coarseness: 1.0,
            things: Drawn::default(),
            culls_hidden: true,
        }
    }

    /// What a recent frame drew, with the near shadows but not the cached ones.
    pub fn drawn(&mut self) -> Drawn {
        self.things = self.choose.tally.collect().unwrap_or(self.things);
        let near = self.casters.first().filter(|_| self.has_near).map(|near| &near.ground);
        let patches: usize =
            [&self.ground, &self.water].into_iter().chain(near).map(|it| self.patches.triangles(it)).sum();
        Drawn { triangles: self.things.triangles + patches, ..self.things }
    }

    fn keep_within(&mut self, budget: &Budget, seconds: f32) {
        let excess = (self.drawn().triangles as f32 / budget.triangles as f32).max(1e-3).ln();
        let change = (excess * (8.0 * seconds).min(0.6)).clamp(-COARSENING * seconds, COARSENING * seconds);
        self.coarseness = (self.coarseness * change.exp()).clamp(1.0, MOST_COARSENESS);
    }

    pub fn list(
        &mut self,
        gpu: &Gpu,
        sights: Sights,
        budget: &Budget,
        frame: &Frame,
        (resident, targets): (&Resident, &Targets),
    ) {
        self.keep_within(budget, sights.seconds);
        let Sights { streamer, viewpoint, lens_middle, selection, near, strips, .. } = sights;
        let (sources, presentation) = ((streamer, &resident.chunks), &streamer.scene().presentation);
        self.ground = self.patches.add_ground(selection);
        self.water = if presentation.hides_props() { Sheet::default() } else { self.patches.add_water(selection) };

        let error = Vec2::Y * budget.error_pixels * frame.footprint * self.coarseness;
        let view = Batch {
            clip_from_relative: frame.clip_from_relative,
            error,
            cover_error: error.y,
            has_pyramid: self.culls_hidden.into(),
            ..Batch::default()
        };
        let mut groups = &selection.prop_groups[..];
        let band = |(number, &end): (usize, &f32)| {
            let own = groups.split_off(..groups.partition_point(|group| group.distance < end)).unwrap_or_default();
            self.choose.add(view, own, number + 1 == budget.bands.len() && !presentation.hides_props(), sources)
        };
        self.bands = budget.bands.iter().enumerate().map(band).collect();

        self.has_near = near.is_some();
        let caster = |strip: Strip| {
            let Strip { frustum, horizon, clip_from_relative, light, texel, .. } = strip;
            let around = streamer.select(Viewpoint {
                eye: lens_middle,
                frustum,
                horizon,
                finest: 0,
                ..streamer.all_round(viewpoint)
            });
            let error = Vec2::X * (SHADOW_ERROR * texel).max(PENUMBRA * self.coarseness.sqrt());
            let batch = Batch { clip_from_relative, light, error, has_pyramid: 0, ..view };
            let things = self.choose.add(batch, &around.prop_groups, !presentation.hides_props(), sources);
            Caster { strip, ground: self.patches.add_ground(&around), things }
        };
        self.casters = near.into_iter().chain(strips).map(caster).collect();
        if let Some(field) = streamer.nearfield().filter(|_| presentation.overlay.is_none()) {
            let near = self.casters.first_mut().filter(|_| self.has_near).map(|near| &mut near.things);
            let jobs = self.bands.first_mut().into_iter().chain(near);
            self.choose.add_cover(gpu, jobs, &squares(streamer, &viewpoint, budget.cover_reach), field.rules());
        }
        self.patches.upload(gpu);
        self.choose.upload(gpu, resident, targets);
        self.depth.bind(gpu, &self.choose, &self.patches);
    }

    /// The ground is drawn first and each band after it, so that what is nearer hides what is beyond from the chooser.
    pub fn draw(&mut self, recorder: &mut Recorder, resident: &Resident, targets: &Targets) {
        let (Self { choose, depth, patches, .. }, library) = (&*self, &resident.art.library);
        choose.tally.clear(recorder);
        let mut pass = recorder.pass("ground", &[Attach::Clear(&targets.visibility)], Depth::Clear(&targets.depth));
        depth.begin(&mut pass, library, &self.bands[0]);
        depth.draw_ground(&mut pass, Seen::FromEye, patches, &self.ground);
        drop(pass);

        let last = self.bands.len() - 1;
        for (number, band) in self.bands.iter().enumerate().filter(|(number, band)| !band.is_empty() || *number == last)
        {
            let casters = self.casters.iter().map(|caster| &caster.things).filter(|_| number == last);
            choose.run(recorder, &library.group, targets.size, std::iter::once(band).chain(casters));
            let mut pass = recorder.pass("things", &[Attach::Keep(&targets.visibility)], Depth::Keep(&targets.depth));
            depth.begin(&mut pass, library, band);
            depth.draw_things(&mut pass, Seen::FromEye, choose, band);
        }

        for (number, Caster { strip, ground, things }) in self.casters.iter().enumerate() {
            let label = if number == 0 && self.has_near { "near shadows" } else { "cached shadows" };
            let (target, rows) = (&strip.target, &strip.rows);
            let mut pass =
                recorder.pass(label, &[], if rows.start == 0 { Depth::Clear(target) } else { Depth::Keep(target) });
            pass.set_viewport(0.0, rows.start as f32, target.texture().width() as f32, rows.len() as f32, 0.0, 1.0);
            depth.begin(&mut pass, library, things);
            depth.draw_ground(&mut pass, Seen::FromLight, patches, ground);
            depth.draw_things(&mut pass, Seen::FromLight, choose, things);
        }
        self.choose.tally.request(recorder, [self.bands.len(), self.bands.len() + usize::from(self.has_near)]);
    }
}
