//! Checks on the shaders' text, which need no adapter.

use std::collections::HashSet;

use naga::back::{hlsl, msl};
use wgpu::naga;

use super::budget::Budget;
use super::needs::Features;
use super::passes::SHADERS;
use super::prelude::{STRUCTS, prelude};
use crate::explore::Quality;
use crate::world::Season;

fn sources() -> impl Iterator<Item = (String, String)> {
    crate::tests::files("shaders").into_iter().map(|(name, text)| (name.replace(".wgsl", ""), text))
}

/// Each quality's, without the features that a world can turn on, and with all of them.
fn preludes() -> impl Iterator<Item = String> {
    let features = |on: bool| Features {
        overlay: on,
        mist_sea: on,
        roads: on,
        folded_beds: on,
        water: on,
        sea: on,
        open_sea: on,
        season: if on { Season::Winter } else { Season::Summer },
        own_ground: on,
    };
    Quality::ALL
        .into_iter()
        .flat_map(move |quality| [false, true].map(|on| prelude(&Budget::of(quality), &features(on), on)))
}

#[test]
fn every_shader_is_valid_and_translates_for_dx12_and_metal() {
    let mut files = HashSet::new();
    for shader in SHADERS {
        for prelude in preludes() {
            let source = shader.source(&prelude, false).unwrap();
            let (module, info) = source.validated().unwrap();
            assert!(!module.entry_points.is_empty(), "{}", shader.name);

            let (options, every_entry) = (hlsl::Options::default(), hlsl::PipelineOptions::default());
            let written = hlsl::Writer::new(String::new(), &options, &every_entry).write(&module, &info, None);
            assert!(written.expect(shader.name).entry_point_names.iter().all(Result::is_ok), "{}", shader.name);
            let options = msl::Options { lang_version: (2, 1), ..msl::Options::default() };
            let written = msl::write_string(&module, &info, &options, &msl::PipelineOptions::default());
            assert!(written.expect(shader.name).1.entry_point_names.iter().all(Result::is_ok), "{}", shader.name);
            files.extend(source.origins.into_iter().map(|origin| origin.0));
        }
    }
    assert_eq!(sources().map(|source| source.0).find(|name| !files.contains(name)), None);
}

#[test]
fn shared_structs_are_laid_out_alike() {
    let (module, _) = SHADERS[0].source(&preludes().next().unwrap(), false).unwrap().validated().unwrap();
    for layout in STRUCTS {
        let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(layout.name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{} is no struct", layout.name) };
        let offsets: Vec<_> =
            members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        assert_eq!(offsets, layout.fields.iter().map(|field| (field.0, field.2)).collect::<Vec<_>>());
        assert_eq!(*span as usize, layout.size, "{}", layout.name);
    }
}

#[test]
fn shader_functions_fit_on_a_screen() {
    for (name, text) in sources() {
        assert_eq!(text.lines().find(|line| line.len() > 120), None, "{name}");
        for function in text.split("\nfn ").skip(1) {
            let lines = function.lines().take_while(|&line| line != "}").count();
            assert!(lines <= 40, "{name}: {} has {lines} lines", function.lines().next().unwrap());
        }
    }
}

#[test]
fn no_smoothstep_has_its_edges_reversed() {
    let text: String = crate::tests::files("shaders").into_iter().map(|file| file.1).collect();
    let edges = |call: &str| {
        let mut numbers = call.split(',').map(|word| word.trim().parse::<f32>().ok());
        numbers.next()?.zip(numbers.next()?)
    };
    let literal: Vec<_> = text.split("smoothstep(").skip(1).filter_map(edges).collect();
    assert!(literal.len() > 20 && literal.iter().all(|(low, high)| low < high), "{literal:?}");
}

/// DX12 adapters of the second binding tier allow no more.
#[test]
fn no_shader_binds_more_than_sixteen_storage_buffers() {
    for shader in SHADERS {
        let count: usize = shader.groups.iter().map(|group| group.wgsl(0).matches("<storage").count()).sum();
        assert!(count <= 16, "{} has {count}", shader.name);
    }
}

/// Lavapipe 22 crashes on a branch that reads a fourth, and compiles a shader anew for every draw if a branch depends on
/// nothing but uniforms.
#[test]
fn no_shader_has_four_uniform_structs_or_branches_on_them_alone() {
    for shader in SHADERS {
        let text: String = shader.groups.iter().map(|group| group.wgsl(0)).collect();
        let is_array = text.lines().filter(|line| line.contains("<uniform>")).map(|line| line.contains("array<"));
        assert!(is_array.skip(3).all(|is_array| is_array), "{}", shader.name);
    }
    let is_on_uniform =
        |line: &&str| ["if frame.", "if all(frame.", "if batch."].iter().any(|start| line.contains(start));
    for (name, text) in sources() {
        assert_eq!(text.lines().find(is_on_uniform), None, "{name}");
    }
}
