//! What the usual names of texture files say about them.

use super::{Channel, Green, TextureKind};

const COLORS: [&str; 8] = ["basecolor", "albedo", "diffuse", "diff", "color", "colour", "col", "alb"];
const NORMALS: [&str; 6] = ["normal", "normals", "nor", "nrm", "norm", "nrml"];
const ROUGHNESSES: [&str; 3] = ["roughness", "rough", "rgh"];
/// Occlusion, roughness and metal in one image.
const PACKED: [&str; 2] = ["orm", "arm"];
const GREEN_DOWN: [&str; 2] = ["dx", "directx"];
/// Words that tell the maps of one set apart, and nothing else.
const OTHERS: [&str; 16] = [
    "ht",
    "gl",
    "opengl",
    "ogl",
    "base",
    "map",
    "ao",
    "ambient",
    "occlusion",
    "disp",
    "displacement",
    "height",
    "bump",
    "metal",
    "metallic",
    "metalness",
];

/// The words of a file's name, in lower case. A capital after a small letter starts one.
fn words(file: &str) -> Vec<String> {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in name.rsplit_once('.').map_or(name, |(stem, _)| stem).chars() {
        spaced.extend((last.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
        last = letter;
    }
    let spaced = spaced.replace("direct x", "directx").replace("open gl", "gl");
    let spaced = spaced.replace("normaldx", "normal dx").replace("normalgl", "normal gl");
    spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(Into::into).collect()
}

impl Green {
    pub(super) fn of_name(file: &str) -> Self {
        if words(file).iter().any(|word| GREEN_DOWN.contains(&&**word)) { Self::Down } else { Self::Up }
    }
}

/// One file of a set of textures.
#[cfg(feature = "viewer")]
pub(crate) struct SetMember {
    /// What all the set's names have in common.
    pub set: Vec<String>,
    /// What it holds that the ground has a use for, each with a rank. Of several of a kind, the least is best.
    pub kinds: Vec<(TextureKind, u8)>,
}

#[cfg(feature = "viewer")]
impl SetMember {
    /// `None` if its name is not that of any map.
    pub fn named(file: &str) -> Option<Self> {
        let (mut set, green) = (words(file), Green::of_name(file));
        let is_in = |list: &[&str], word: &String| list.contains(&&**word);
        let is_mark = |word: &String| {
            [&COLORS[..], &NORMALS, &ROUGHNESSES, &PACKED, &GREEN_DOWN, &OTHERS].iter().any(|list| is_in(list, word))
        };
        // Only the last run of such words counts, since a set may be called `rough_wood`.
        let end = set.iter().rposition(is_mark)? + 1;
        let start = set[..end].iter().rposition(|word| !is_mark(word)).map_or(0, |before| before + 1);
        // Nor does a digit after it, which tells one of several colourings.
        let is_variant = set.get(end).is_some_and(|word| matches!(word.as_bytes(), [b'0'..=b'9']));
        let marks: Vec<_> = set.drain(start..end + usize::from(is_variant)).collect();
        let has = |list: &[&str]| marks.iter().any(|word| is_in(list, word));
        let normal = has(&NORMALS).then_some((TextureKind::Normal(green), green as u8));
        let color = (has(&COLORS) && normal.is_none()).then_some((TextureKind::Color, 0));
        // Packed with a colour or a normal, it has only the alpha left.
        let channel = if normal.or(color).is_some() { Channel::A } else { Channel::G };
        let rank = u8::from(has(&PACKED) || channel == Channel::A);
        let roughness = (has(&ROUGHNESSES) || has(&PACKED)).then_some((TextureKind::Roughness(channel), rank));
        Some(Self { set, kinds: [color, normal, roughness].into_iter().flatten().collect() })
    }
}

#[cfg(all(test, feature = "viewer"))]
mod tests {
    use super::*;

    #[test]
    fn the_files_of_a_set_are_known_by_their_names() {
        use TextureKind::{Color, Normal, Roughness};
        let sets: [&[_]; 3] = [
            &[("rough_wood_col_1_2k.jpg", Some(Color)), ("rough_wood_nor_dx_2k.exr", Some(Normal(Green::Down)))],
            &[("a/Rock030_1K-JPG_NormalGL.jpg", Some(Normal(Green::Up))), ("Rock030_1K-JPG_Displacement.jpg", None)],
            &[("T_Mud_BaseColor.png", Some(Color)), ("T_Mud_ORM.png", Some(Roughness(Channel::G)))],
        ];
        for files in sets {
            let members: Vec<_> = files.iter().map(|(name, _)| SetMember::named(name).unwrap()).collect();
            assert!(
                members
                    .iter()
                    .zip(files)
                    .all(|(it, (_, kind))| it.kinds.first().map(|it| it.0) == *kind && it.set == members[0].set)
            );
        }
        let packed = SetMember::named("rock023_nrm_rgh.png").unwrap();
        assert_eq!(packed.kinds, [(Normal(Green::Up), 0), (Roughness(Channel::A), 1)]);
        assert_eq!(packed.set, SetMember::named("rock023_alb_ht.png").unwrap().set);
        assert!(SetMember::named("dx/hill.png").is_none() && Green::of_name("dx/index.png") == Green::Up);
        assert_eq!(Green::of_name("Mud_Normal_DirectX.png"), Green::Down);
    }
}
