//! Pictures that are meant to be shared: PNG or JPEG files whose XMP says where they are from.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageDecoder, ImageFormat, ImageReader};

use super::image::picture_encoder;

const DUBLIN_CORE: &str = "http://purl.org/dc/elements/1.1/";
const JPEG_QUALITY: u8 = 93;

pub(crate) struct Photo<'a> {
    pub size: [u32; 2],
    /// In sRGB.
    pub pixels: &'a [u8],
    /// It has nothing that XML would escape.
    pub source: Option<String>,
    /// If it shows the whole sphere, the degrees clockwise from north of its middle.
    pub heading: Option<f32>,
}

pub(crate) fn is_jpeg(path: &Path) -> bool {
    ImageFormat::from_path(path).is_ok_and(|format| format == ImageFormat::Jpeg)
}

impl Photo<'_> {
    /// A panorama is described as Google's Photo Sphere has it.
    fn xmp(&self) -> String {
        let ([width, height], mut keys) = (self.size, String::new());
        keys.extend(self.source.as_ref().map(|source| format!(r#" xmlns:dc="{DUBLIN_CORE}" dc:source="{source}""#)));
        keys.extend(self.heading.map(|heading| {
            format!(
                r#" xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" GPano:ProjectionType="equirectangular"
 GPano:UsePanoramaViewer="True" GPano:PoseHeadingDegrees="{}"
 GPano:FullPanoWidthPixels="{width}" GPano:FullPanoHeightPixels="{height}"
 GPano:CroppedAreaImageWidthPixels="{width}" GPano:CroppedAreaImageHeightPixels="{height}"
 GPano:CroppedAreaLeftPixels="0" GPano:CroppedAreaTopPixels="0""#,
                (heading.round() as i32).rem_euclid(360)
            )
        }));
        format!(
            r#"<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about=""{keys}/></rdf:RDF></x:xmpmeta>"#
        )
    }

    /// In the format that `name` ends in.
    pub fn write(&self, mut out: impl Write, name: &Path) -> Result<()> {
        if !is_jpeg(name) {
            let mut encoder = picture_encoder(out, self.size);
            encoder.add_itxt_chunk("XML:com.adobe.xmp".into(), self.xmp())?;
            let mut writer = encoder.write_header()?;
            writer.write_image_data(self.pixels)?;
            return Ok(writer.finish()?);
        }
        let ([width, height], mut file) = (self.size, Vec::new());
        JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY).encode(
            self.pixels,
            width,
            height,
            ExtendedColorType::Rgb8,
        )?;
        // The encoder writes no XMP. Its segment follows JFIF's, whose length is the file's third pair of bytes.
        let (head, rest) = file.split_at(4 + usize::from(u16::from_be_bytes([file[4], file[5]])));
        let packet = format!("http://ns.adobe.com/xap/1.0/\0{}", self.xmp());
        let length = u16::try_from(packet.len() + 2)?.to_be_bytes();
        Ok([head, &[0xff, 0xe1], &length, packet.as_bytes(), rest].into_iter().try_for_each(|it| out.write_all(it))?)
    }
}

/// Where a picture says that it is from.
pub(crate) fn source_of(path: &Path) -> Option<String> {
    ImageFormat::from_path(path)
        .ok()
        .filter(|it| matches!(it, ImageFormat::Png | ImageFormat::Jpeg) && path.is_file())?;
    let xmp = ImageReader::open(path).ok()?.into_decoder().ok()?.xmp_metadata().ok()??;
    let xmp = roxmltree::Document::parse(str::from_utf8(&xmp).ok()?).ok()?;
    // Programs that tag pictures write it back as an element.
    let source = |node: roxmltree::Node| {
        let name = (DUBLIN_CORE, "source");
        node.attribute(name).or(node.text().filter(|_| node.has_tag_name(name))).map(String::from)
    };
    xmp.descendants().find_map(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_source_comes_back_from_either_format() {
        let (folder, source) = (tempfile::tempdir().unwrap(), Some(String::from("ridgeline:alps/seed=2")));
        for path in ["a.png", "a.JPG"].map(|name| folder.path().join(name)) {
            let photo = Photo { size: [4, 2], pixels: &[90; 24], source: source.clone(), heading: Some(-90.0) };
            photo.write(std::fs::File::create(&path).unwrap(), &path).unwrap();
            assert_eq!(
                (source_of(&path), image::open(&path).unwrap().into_rgb8()[(3, 1)].0),
                (source.clone(), [90; 3])
            );
        }
    }
}
