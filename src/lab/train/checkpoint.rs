//! A run's weights and optimiser state, with the step that it has reached.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use passant::lab::nnue::Shape;
use passant::lab::storage::write_atomically;

use super::model::Model;

const MAGIC: &[u8; 8] = b"PASSCKPT";
const VERSION: u32 = 1;
/// The magic, the version, the step, the batch's size and a checksum of the state that follows.
const HEADER_BYTES: usize = 24;

pub fn save(path: &Path, model: &Model, step: usize, batch: usize) -> Result<()> {
    let words = [VERSION, step as u32, batch as u32, crc32fast::hash(model.state())].map(u32::to_le_bytes);
    let bytes = [MAGIC, words.as_flattened(), model.state()].concat();
    write_atomically(path, &bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// The model and its step.
pub fn load(path: &Path, shape: Shape, batch: usize) -> Result<(Model, usize)> {
    let read = || {
        let bytes = std::fs::read(path)?;
        ensure!(bytes.len() >= HEADER_BYTES && bytes.starts_with(MAGIC), "it is not a Passant checkpoint");
        let [version, step, saved_batch, checksum] =
            [2, 3, 4, 5].map(|word| u32::from_le_bytes(bytes.as_chunks().0[word]));
        ensure!(version == VERSION, "it has format version {version}, and this build reads {VERSION}");
        ensure!(checksum == crc32fast::hash(&bytes[HEADER_BYTES..]), "its checksum does not match, so it is damaged");
        ensure!(saved_batch as usize == batch, "it was trained with --batch {saved_batch}");
        Ok((Model::from_state(shape, &bytes[HEADER_BYTES..])?, step as usize))
    };
    read().with_context(|| format!("cannot resume from {}", path.display()))
}
