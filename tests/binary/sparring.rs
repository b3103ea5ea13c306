//! Playing levels, and whole games of `passant play`.

mod levels;
mod lines;
#[cfg(unix)]
mod screen;

use crate::harness::Folder;

/// One ply short of a third occurrence of the start.
const SHUFFLE: [&str; 7] = ["Nf3", "Nf6", "Ng1", "Ng8", "Nf3", "Nf6", "Ng1"];
const PROMOTION: &str = "8/P6k/8/8/8/8/8/K7 w - - 0 1";
/// White has a rook, and Black a bare king.
const BARE_KING: &str = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1";

#[track_caller]
pub fn assert_says(said: &str, phrases: &[&str]) {
    let found = phrases.iter().try_fold(said, |rest, phrase| Some(rest.split_once(phrase)?.1));
    assert!(found.is_some(), "{phrases:?} are not, in order, in:\n{said}");
}

/// A folder as the home of one game.
impl Folder {
    fn file(&self) -> String {
        self.path("game.pgn")
    }

    fn saved(&self) -> String {
        self.read("game.pgn")
    }

    fn tag(&self, name: &str) -> String {
        let saved = self.saved();
        let value = saved.lines().find_map(|line| line.strip_prefix(&format!("[{name} \""))?.strip_suffix("\"]"));
        value.unwrap_or_else(|| panic!("no {name} in {saved}")).to_owned()
    }
}
