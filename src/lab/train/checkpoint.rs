//! A run's weights and optimiser state, with the number of samples that it has seen.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut};
use passant::lab::nnue::Shape;
use passant::lab::replacement::{IfBusy, Replacement};

use super::model::Model;

const MAGIC: [u8; 8] = *b"PASSCKPT";
const VERSION: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    width: u32,
    samples: u64,
    tied: u32,
    checksum: u32,
}

fn checksum(model: &mut Model) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    model.state().iter().for_each(|part| hasher.update(part));
    hasher.finalize()
}

pub fn save(path: &Path, model: &mut Model, samples: u64) -> Result<()> {
    let (width, tied) = (model.shape.width as u32, model.tied.into());
    let header = Header { magic: MAGIC, version: VERSION, width, samples, tied, checksum: checksum(model) };
    let mut write = || {
        let mut file = Replacement::begin(path, IfBusy::Wait)?;
        file.write_all(bytes_of(&header))?;
        model.state().iter().try_for_each(|part| file.write_all(part))?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The model and its samples.
pub fn load(path: &Path, shape: Shape) -> Result<(Model, u64)> {
    let read = || {
        let (mut file, mut header) = (File::open(path)?, Header::zeroed());
        let whole = file.read_exact(bytes_of_mut(&mut header)).is_ok();
        ensure!(whole && header.magic == MAGIC, "it is not a Passant checkpoint");
        ensure!(header.version == VERSION, "it has format version {}, and this build reads {VERSION}", header.version);
        ensure!(header.width as usize == shape.width, "it was trained with --width {}", header.width);
        let mut model = Model::random(shape)?;
        if header.tied == 0 {
            model.untie();
        }
        model.state().into_iter().try_for_each(|part| file.read_exact(part)).context("it is cut short")?;
        ensure!(header.checksum == checksum(&mut model), "its checksum does not match, so it is damaged");
        model.round();
        Ok((model, header.samples))
    };
    read().with_context(|| format!("cannot resume from {}", path.display()))
}
