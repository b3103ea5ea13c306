//! A game as Portable Draughts Notation, in which Dark is Black. `docs/checkers.md` lists the tags.

use shakmaty::{ByColor, Color};

use super::notation::write_position;
use super::{DARK, Game, LIGHT, Move, Position, Seat, Strength, read_move, read_path, read_position};
use crate::chess::notation::side_name as pdn_side;

const MAGIC_TAG: &str = "PassantCheckers";
const VERSION: &str = "1";
/// PDN's number for English draughts.
const GAME_TYPE: &str = "21";
/// In place of a level.
const PERSON: &str = "-";
const MOVES_A_LINE: usize = 4;

fn read_tag(line: &str) -> Option<(String, String)> {
    let (name, value) = line.strip_prefix('[')?.strip_suffix("\"]")?.split_once('"')?;
    Some((name.trim().to_owned(), value.to_owned()))
}

impl Game {
    pub fn to_pdn(&self) -> String {
        // The side that moves first has its score first.
        let score = |winner: Option<Color>| winner.map_or("1/2-1/2", |side| if side == DARK { "1-0" } else { "0-1" });
        let result = self.ending().map_or("*", |(winner, _)| score(winner));
        let mut text = String::new();
        let mut tag = |name: &str, value: &dyn std::fmt::Display| text += &format!("[{name} \"{value}\"]\n");
        self.tags.iter().for_each(|(name, value)| tag(name, value));
        for side in [DARK, LIGHT] {
            let Seat { name, strength } = &self.seats[side];
            tag(pdn_side(side), name);
            tag(&format!("{}Level", pdn_side(side)), &strength.map_or(PERSON.into(), |level| level.to_string()));
        }
        tag("Result", &result);
        tag("GameType", &GAME_TYPE);
        if self.positions()[0] != Position::default() {
            tag("FEN", &write_position(&self.positions()[0]));
        }
        tag("CurrentPosition", &write_position(self.position()));
        tag("Seed", &self.seed);
        tag(MAGIC_TAG, &VERSION);
        let rows = self.score_sheet(Move::in_numbers).into_iter();
        let mut rows: Vec<String> =
            rows.map(|(number, halves)| format!("{number}. {}", halves.join(" ").trim_end())).collect();
        rows.push(result.into());
        let lines: Vec<String> = rows.chunks(MOVES_A_LINE).map(|line| line.join(" ")).collect();
        format!("{text}\n{}\n", lines.join("\n"))
    }

    /// The unfinished game that `to_pdn` wrote, or why the text is not one.
    pub fn from_pdn(text: &str) -> Result<Self, String> {
        let lines = text.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
        let (tags, movetext): (Vec<&str>, Vec<&str>) = lines.partition(|line| read_tag(line).is_some());
        let mut tags = Tags(tags.into_iter().filter_map(read_tag).collect());
        match tags.take(MAGIC_TAG) {
            None => {
                return Err(format!(
                    "it has no {MAGIC_TAG} tag, so it is cut short or was not saved by passant checkers"
                ));
            }
            Some(version) if version != VERSION => {
                return Err(format!("its format is version {version:.12}, and this Passant reads version {VERSION}"));
            }
            Some(_) => {}
        }
        if let Some(result) = tags.take("Result").filter(|result| result != "*") {
            return Err(format!("the game is over ({result:.12})"));
        }
        tags.read("GameType", |kind| (kind == GAME_TYPE).then_some(()))?;
        let seats = ByColor { black: tags.seat(DARK)?, white: tags.seat(LIGHT)? };
        if seats.iter().all(|seat| seat.strength.is_some()) {
            return Err("neither side is a person's".into());
        }
        let start = tags.take("FEN").map_or(Ok(Position::default()), |fen| read_position(&fen));
        let start = start.map_err(|why| format!("its FEN tag: {why}"))?;
        let mut game = Self::new(start, seats, tags.read("Seed", |seed| seed.parse().ok())?);
        movetext.iter().flat_map(|line| line.split_whitespace()).try_for_each(|word| game.read_word(word))?;
        // A file that has lost a move is often still a legal game.
        if tags.read("CurrentPosition", |fen| read_position(fen).ok())? != *game.position() {
            return Err("its moves do not lead to the position in its CurrentPosition tag".into());
        }
        game.tags = tags.0;
        game.outcome().map_or(Ok(game), |outcome| Err(format!("the game is over. {outcome}")))
    }

    fn read_word(&mut self, word: &str) -> Result<(), String> {
        let bare = word.rsplit('.').next().unwrap_or(word);
        if ["", "*"].contains(&bare) {
            return Ok(());
        }
        let path =
            read_path(bare).ok_or_else(|| format!("\"{word:.24}\" is not a move, and only tags and moves are read"))?;
        if self.ending().is_some() {
            return Err(format!("{word:.24} comes after the end of the game"));
        }
        self.push(read_move(self.position(), &path).map_err(|why| format!("{word:.24} cannot be played: {why}"))?);
        Ok(())
    }
}

/// The tags that have not been read yet.
struct Tags(Vec<(String, String)>);

impl Tags {
    fn take(&mut self, name: &str) -> Option<String> {
        self.0.extract_if(.., |(found, _)| found == name).last().map(|(_, value)| value)
    }

    fn read<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let value = self.take(name).ok_or_else(|| format!("its {name} tag is missing"))?;
        parse(&value).ok_or_else(|| format!("its {name} tag cannot be \"{value:.40}\""))
    }

    fn seat(&mut self, side: Color) -> Result<Seat, String> {
        let level = |text: &str| if text == PERSON { Some(None) } else { text.parse::<Strength>().ok().map(Some) };
        let strength = self.read(&format!("{}Level", pdn_side(side)), level)?;
        Ok(Seat { name: self.read(pdn_side(side), |name| Some(name.to_owned()))?, strength })
    }
}
