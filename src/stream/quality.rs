//! What each quality level spends.

use serde::{Deserialize, Serialize};

use crate::catalogue::Detail;
use crate::world::Season;

/// How much detail to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Quality {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// The least width of a terrain quad on screen, in pixels. Its textures are four times as fine.
    pub quad_pixels: f32,
    /// The most patches from the eye to the end of a level, whatever the screen's size.
    pub most_reach: f32,
    /// Chunks along each side of the cache's atlas.
    pub atlas_side: usize,
    /// The most samples in the whole-world relief, which casts the world's shadows.
    pub relief_samples: usize,
    /// Texels along the side of a shadow map.
    pub shadow_size: u32,
    pub shadow_taps: u32,
    /// Scales the distances to which trees and objects are kept.
    pub prop_reach: f32,
    /// For the world's trees and objects, which are impostors beyond their meshes.
    pub meshes: MeshBudget,
    /// For decor, which is dropped beyond them. Absent: there is none.
    pub decor: Option<MeshBudget>,
    /// The most triangles in the meshes that cast shadows near the camera, and their level of detail. Other props
    /// cast the shadows of their impostors.
    pub shadow_mesh_triangles: usize,
    pub shadow_mesh_detail: Detail,
    /// Blades of grass per square metre at the walker's feet.
    pub grass: f32,
    /// Metres to which grass is drawn.
    pub grass_reach: f32,
    /// Taps of the depth buffer in search of what hides the sky, and of what hides the sun.
    pub occlusion_taps: u32,
    pub contact_taps: u32,
    /// The most steps through the clouds. 1 draws them as a sheet.
    pub cloud_steps: u32,
    /// Puffs of spray at each waterfall.
    pub spray_puffs: u32,
    /// Steps in search of a reflection on water. 0 reflects only the sky.
    pub reflection_steps: u32,
    /// Whether the ground near the eye has the real relief of its patterns.
    pub sculpted: bool,
    /// What shows only within a few steps. 1 adds ferns, herbs, the grain of snow and the light in broad shade; 2 snow's
    /// glints and grit, rock's lichen and streaks, the sheen of the ground, and the local colour of bounced light.
    pub close_detail: u32,
    pub anisotropy: u16,
    /// Frames averaged into a finished picture.
    pub samples: u32,
    pub features: ShaderFeatures,
}

impl Budget {
    /// Whether the eye adapts to each part of the picture, and not only to the whole.
    pub fn has_local_exposure(&self) -> bool {
        self.close_detail > 0 && self.features.large_world
    }
}

/// For each level of [`Detail`]: the size on screen from which it is used, and the most triangles in it.
#[derive(Clone, Copy)]
pub(crate) struct MeshBudget {
    pub pixels: [f32; 3],
    pub triangles: [usize; 3],
}

/// The parts of the dearest shaders that a scene uses. The rest are compiled out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ShaderFeatures {
    pub near_shadows: bool,
    pub large_world: bool,
    pub overlay: bool,
    pub mist_sea: bool,
    /// Whether roads and trails are worn.
    pub ways: bool,
    /// Whether the pattern of rock follows the terrain's own geology.
    pub folded_beds: bool,
    pub water: bool,
    pub sea: bool,
    /// Whether that goes on to the horizon.
    pub open_sea: bool,
    pub season: Season,
    /// Whether any material is a glacier's.
    pub ice: bool,
    /// Whether the user has brought models, and images for the ground.
    pub own_models: bool,
    pub own_ground: bool,
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn lower(self) -> Option<Self> {
        Some(Self::ALL[(self as usize).checked_sub(1)?])
    }

    pub fn higher(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    pub fn budget(self) -> Budget {
        let medium = Budget {
            quad_pixels: 6.0,
            most_reach: 11.0,
            atlas_side: 22,
            relief_samples: 700 * 700,
            shadow_size: 4096,
            shadow_taps: 1,
            prop_reach: 0.7,
            meshes: MeshBudget { pixels: [1500.0, 330.0, 130.0], triangles: [25_000, 70_000, 70_000] },
            decor: Some(MeshBudget { pixels: [900.0, 200.0, 36.0], triangles: [10_000, 30_000, 40_000] }),
            shadow_mesh_triangles: 250_000,
            shadow_mesh_detail: Detail::Simple,
            grass: 220.0,
            grass_reach: 26.0,
            occlusion_taps: 1,
            contact_taps: 0,
            cloud_steps: 14,
            spray_puffs: 16,
            reflection_steps: 14,
            sculpted: false,
            close_detail: 1,
            anisotropy: 1,
            samples: 10,
            features: ShaderFeatures {
                near_shadows: true,
                own_models: false,
                own_ground: false,
                large_world: true,
                overlay: true,
                mist_sea: true,
                ways: true,
                folded_beds: true,
                water: true,
                sea: true,
                open_sea: true,
                season: Season::Winter,
                ice: true,
            },
        };
        match self {
            Self::Low => Budget {
                most_reach: 7.0,
                atlas_side: 17,
                relief_samples: 330 * 330,
                shadow_size: 2048,
                prop_reach: 0.66,
                meshes: MeshBudget { pixels: [f32::MAX, 500.0, 160.0], triangles: [0, 10_000, 15_000] },
                decor: None,
                close_detail: 0,
                occlusion_taps: 0,
                shadow_mesh_triangles: 0,
                grass: 60.0,
                grass_reach: 14.0,
                cloud_steps: 1,
                spray_puffs: 0,
                reflection_steps: 0,
                samples: 8,
                ..medium
            },
            Self::Medium => medium,
            Self::High => Budget {
                quad_pixels: 3.5,
                most_reach: 15.0,
                atlas_side: 29,
                relief_samples: 1100 * 1100,
                shadow_taps: 6,
                prop_reach: 1.2,
                meshes: MeshBudget { pixels: [380.0, 200.0, 90.0], triangles: [420_000, 270_000, 190_000] },
                decor: Some(MeshBudget { pixels: [220.0, 50.0, 10.0], triangles: [140_000, 160_000, 140_000] }),
                shadow_mesh_triangles: 1_500_000,
                shadow_mesh_detail: Detail::Full,
                grass: 730.0,
                grass_reach: 55.0,
                occlusion_taps: 6,
                contact_taps: 6,
                cloud_steps: 64,
                spray_puffs: 32,
                reflection_steps: 28,
                sculpted: true,
                close_detail: 2,
                anisotropy: 8,
                samples: 12,
                ..medium
            },
        }
    }
}
