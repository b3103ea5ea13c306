//! Prepares the network to embed: the file that `PASSANT_EVALFILE` names, or else the project's own.

use std::io::{self, Read};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};

const HEADER_BYTES: usize = 52;

/// Leaves the weights of format 3 in uncompressed blocks, so that the engine starts without unpacking them.
fn unpack(from: &str, to: &Path) -> io::Result<()> {
    let mut bytes = std::fs::read(from)?;
    if bytes.starts_with(b"PASSNNUE\x03") && bytes.len() > HEADER_BYTES {
        let (packed, mut weights) = (bytes.split_off(HEADER_BYTES), Vec::new());
        DeflateDecoder::new(&packed[..]).read_to_end(&mut weights)?;
        DeflateEncoder::new(&weights[..], Compression::none()).read_to_end(&mut bytes)?;
    }
    std::fs::write(to, bytes)
}

fn main() {
    let chosen = std::env::var("PASSANT_EVALFILE").ok().filter(|path| !path.is_empty());
    let from = chosen.as_deref().unwrap_or("src/engine/nnue/default.nnue");
    println!("cargo::rerun-if-env-changed=PASSANT_EVALFILE");
    println!("cargo::rerun-if-changed={from}");
    let to = Path::new(&std::env::var_os("OUT_DIR").unwrap_or_default()).join("embedded.nnue");
    match unpack(from, &to) {
        Ok(()) => println!("cargo::rustc-env=EMBEDDED_NETWORK={}", to.display()),
        Err(error) => println!("cargo::error=cannot embed the network {from}: {error}"),
    }
}
