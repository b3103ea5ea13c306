//! Playing levels, and whole games of `passant play`.

mod levels;
mod lines;
#[cfg(target_os = "linux")]
mod screen;
#[cfg(target_os = "linux")]
mod terminal;

/// One ply short of a third occurrence of the start.
const SHUFFLE: [&str; 7] = ["Nf3", "Nf6", "Ng1", "Ng8", "Nf3", "Nf6", "Ng1"];
const PROMOTION: &str = "8/P6k/8/8/8/8/8/K7 w - - 0 1";
/// White has a rook, and Black a bare king.
const BARE_KING: &str = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1";

/// A folder for one game's files.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(&self) -> String {
        self.0.path().join("game.pgn").to_str().unwrap().to_owned()
    }

    fn saved(&self) -> String {
        std::fs::read_to_string(self.file()).unwrap()
    }

    fn tag(&self, name: &str) -> String {
        let saved = self.saved();
        let value = saved.lines().find_map(|line| line.strip_prefix(&format!("[{name} \""))?.strip_suffix("\"]"));
        value.unwrap_or_else(|| panic!("no {name} in {saved}")).to_owned()
    }
}
