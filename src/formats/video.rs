//! Writing an MP4 file of H.264, a frame at a time.

use std::io::{Seek, Write};

use anyhow::{Context, Result, ensure};
use mp4::{AvcConfig, MediaConfig, Mp4Config, Mp4Sample, Mp4Writer, TrackConfig};
use openh264::OpenH264API;
use openh264::encoder::{
    BitRate, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, MatrixCoefficients, QpRange, VuiConfig,
};
use openh264::formats::{RgbSliceU8, YUVBuffer};

/// The longer and the shorter side of the largest picture that the encoder takes.
const LARGEST: [u32; 2] = [3840, 2160];
/// Leaves and grass are fine noise, and need more than most films.
const BITS_PER_PIXEL: f64 = 0.3;
const SECONDS_BETWEEN_KEYS: u32 = 2;
/// The kinds of unit that describe the stream, and so go in the file's header.
const PARAMETER_SETS: [u8; 2] = [7, 8];

pub(crate) struct Video<W> {
    encoder: Encoder,
    file: Mp4Writer<W>,
    size: [u32; 2],
    fps: u32,
    frames: u64,
}

pub(crate) fn check_size([width, height]: [u32; 2]) -> Result<()> {
    let is_within = width.max(height) <= LARGEST[0] && (16..=LARGEST[1]).contains(&width.min(height));
    ensure!(is_within, "an MP4 is from 16x16 to {}x{} pixels; a folder of PNGs can be larger", LARGEST[0], LARGEST[1]);
    ensure!(width % 2 == 0 && height % 2 == 0, "the width and the height of an MP4 must be even");
    Ok(())
}

impl<W: Write + Seek> Video<W> {
    pub fn new(out: W, size: [u32; 2], fps: u32) -> Result<Self> {
        check_size(size)?;
        let config = EncoderConfig::new()
            .bitrate(
                BitRate::from_bps((BITS_PER_PIXEL * f64::from(size[0] * size[1]) * f64::from(fps)).min(1e8) as u32),
            )
            .qp(QpRange::new(14, 28))
            .skip_frames(false)
            .max_frame_rate(FrameRate::from_hz(fps as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames(SECONDS_BETWEEN_KEYS * fps))
            .vui(VuiConfig::bt709().matrix_coefficients(MatrixCoefficients::Smpte170M));
        let brands = [*b"isom", *b"avc1", *b"mp41"].map(Into::into);
        let header =
            Mp4Config { major_brand: brands[0], minor_version: 0, compatible_brands: brands.into(), timescale: fps };
        let (encoder, file) =
            (Encoder::with_api_config(OpenH264API::from_source(), config)?, Mp4Writer::write_start(out, &header)?);
        Ok(Self { encoder, file, size, fps, frames: 0 })
    }

    /// Of sRGB pixels.
    pub fn add_frame(&mut self, rgb: &[u8]) -> Result<()> {
        let [width, height] = self.size;
        let picture = YUVBuffer::from_rgb8_source(RgbSliceU8::new(rgb, (width as usize, height as usize)));
        let encoded = self.encoder.encode(&picture)?;
        let (stream, is_sync) = (encoded.to_vec(), matches!(encoded.frame_type(), FrameType::IDR));
        let (mut sets, mut bytes) = ([None, None], Vec::new());
        // In a stream each unit follows a start code, and in a file its length.
        for unit in openh264::nal_units(&stream).filter_map(|unit| unit.splitn(2, |&byte| byte == 1).nth(1)) {
            let unit = &unit[..unit.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
            match PARAMETER_SETS.iter().position(|&kind| unit.first().is_some_and(|head| head & 31 == kind)) {
                Some(set) => sets[set] = Some(unit.to_vec()),
                None => bytes.extend((unit.len() as u32).to_be_bytes().iter().chain(unit)),
            }
        }
        if self.frames == 0 {
            let [sequence, picture] = sets.map(|set| set.context("the encoder did not describe its stream"));
            let avc = AvcConfig {
                width: width as u16,
                height: height as u16,
                seq_param_set: sequence?,
                pic_param_set: picture?,
            };
            self.file.add_track(&TrackConfig { timescale: self.fps, ..MediaConfig::AvcConfig(avc).into() })?;
        }
        let sample =
            Mp4Sample { start_time: self.frames, duration: 1, rendering_offset: 0, is_sync, bytes: bytes.into() };
        self.frames += 1;
        Ok(self.file.write_sample(1, &sample)?)
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.file.write_end()?)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use openh264::formats::YUVSource;

    use super::*;

    #[test]
    fn a_film_reads_back_with_its_length_and_its_colour() {
        let mut file = Cursor::new(Vec::new());
        let mut video = Video::new(&mut file, [32, 16], 10).unwrap();
        (0..25).for_each(|_| video.add_frame(&[200, 120, 40].repeat(32 * 16)).unwrap());
        video.finish().unwrap();
        let (length, bytes) = (file.get_ref().len() as u64, Cursor::new(file.into_inner()));
        let mut reader = mp4::Mp4Reader::read_header(bytes, length).unwrap();
        assert_eq!((reader.sample_count(1).unwrap(), reader.duration().as_secs_f32()), (25, 2.5));
        let first = reader.read_sample(1, 1).unwrap().unwrap().bytes;
        let track = &reader.tracks()[&1];
        let units = [track.sequence_parameter_set().unwrap(), track.picture_parameter_set().unwrap(), &first[4..]];
        let (mut decoder, stream) =
            (openh264::decoder::Decoder::new().unwrap(), units.map(|it| [&[0, 0, 1], it].concat()));
        let picture = decoder.decode(&stream.concat()).unwrap().unwrap();
        let mut rgb = vec![0; picture.rgb8_len()];
        picture.write_rgb8(&mut rgb);
        assert!(rgb.iter().zip([200_u8, 120, 40]).all(|(found, wanted)| found.abs_diff(wanted) < 6), "{:?}", &rgb[..3]);
        assert!(check_size([33, 16]).is_err() && check_size([7680, 4320]).is_err());
    }
}
