//! Chooses the network to embed: the file that `PASSANT_EVALFILE` names, or else the project's own.

fn main() {
    println!("cargo::rerun-if-env-changed=PASSANT_EVALFILE");
    let chosen = std::env::var("PASSANT_EVALFILE").ok().filter(|path| !path.is_empty());
    let path = chosen.as_deref().unwrap_or("src/engine/nnue/default.nnue");
    match std::path::absolute(path) {
        Ok(path) if path.is_file() => println!("cargo::rustc-env=EMBEDDED_NETWORK={}", path.display()),
        _ => println!("cargo::error=the network {path} is not a file"),
    }
}
