//! A game as PGN, with all that is needed to resume it in its tags. `docs/play.md` lists them.

use std::time::Duration;

use shakmaty::{ByColor, Color, Square};

use super::{Rules, Seat, Session, Setup};
use crate::chess::clock::ChessClock;
use crate::chess::notation::{Record, read_pgn, result_text, setup_tags, side_name, write_pgn};
use crate::chess::rules::Game;
use crate::engine::skill::SkillLevel;
use crate::tools::arbiter::{Arbiter, Notes, Regulations, Termination};

const MAGIC_TAG: &str = "PassantGame";
const VERSION: u32 = 1;
/// The value of a tag that has nothing to tell. It is still written, so that its loss is noticed.
const NOTHING: &str = "-";
/// The tags that we write and the user may change.
const FREE_TAGS: [&str; 3] = ["Event", "Site", "Round"];

fn list(words: impl IntoIterator<Item = impl ToString>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    if words.is_empty() { NOTHING.into() } else { words.join(" ") }
}

fn sides(marked: ByColor<bool>) -> String {
    list(Color::ALL.into_iter().filter(|&color| marked[color]).map(side_name))
}

impl Session {
    fn result(&self) -> &'static str {
        self.arbiter.ruling().map_or("*", |ruling| result_text(ruling.winner))
    }

    fn own_tags(&self, now: Duration) -> Vec<(String, String)> {
        let (setup, game, notes) = (&self.setup, self.arbiter.game(), self.arbiter.notes());
        let mut tags = Vec::new();
        let mut tag = |name: &str, value: &dyn ToString| tags.push((name.to_owned(), value.to_string()));
        tag("Event", &format!("{} game", setup.rules.name()));
        tag("Site", &"?");
        tag("Date", &setup.date);
        tag("Round", &NOTHING);
        Color::ALL.into_iter().for_each(|color| tag(side_name(color), &setup.seats[color].name));
        tag("Result", &self.result());
        for (name, value) in setup_tags(&game.positions()[0], setup.chess960) {
            tag(&name, &value);
        }
        tag("TimeControl", &list(&setup.control));
        for color in Color::ALL {
            let (side, level) = (side_name(color), setup.seats[color].level);
            tag(&format!("{side}Type"), &if level.is_some() { "program" } else { "human" });
            if let Some(level) = level {
                tag(&format!("{side}Elo"), &level);
            }
            tag(&format!("{side}TimeLeft"), &list(self.time_left(color, now).map(ChessClock::write_time)));
        }
        tag("PlyCount", &game.plies());
        tag("CurrentPosition", &game.fen());
        tag(
            "Termination",
            &self.arbiter.ruling().map_or(Termination::Unterminated, |ruling| ruling.reason.termination()),
        );
        if let Some(ruling) = self.arbiter.ruling() {
            tag("Reason", ruling);
        }
        tag("Rules", &setup.rules.name());
        tag("IllegalMoves", &sides(notes.has_erred));
        tag("DrawOffers", &sides(notes.offers));
        tag("Touched", &list(notes.touched));
        tag("Announced", &list(notes.bound.map(|mv| game.write_move(mv))));
        tag("Seed", &setup.seed);
        tag(MAGIC_TAG, &VERSION);
        tags
    }

    pub fn to_pgn(&self, now: Duration) -> String {
        let mut tags = self.own_tags(now);
        for (name, value) in &self.edited.tags {
            match tags.iter_mut().find(|(ours, _)| ours.eq_ignore_ascii_case(name)) {
                Some(tag) => tag.1.clone_from(value),
                None => tags.push((name.clone(), value.clone())),
            }
        }
        let (game, comments) = (self.arbiter.game().clone(), self.comments.clone());
        write_pgn(&Record { tags, game, comments, result: Some(self.result()), ..self.edited.clone() })
    }

    /// The unfinished game that `to_pgn` wrote, with its clock paused, or why the text is not one.
    pub fn from_pgn(text: &str) -> Result<Self, String> {
        let mut games = read_pgn(text);
        let record = games.next().ok_or("it is empty")?.map_err(|error| error.to_string())?;
        let saved = Saved(&record);
        saved.check_format()?;
        if games.next().is_some() {
            return Err("it holds more than the one game".into());
        }
        saved.check_moves()?;
        let (setup, game) = (saved.setup()?, record.game.clone());
        let clock = match setup.clock(&game.positions()[0]) {
            Some(clock) => {
                let time = |color| saved.read(&format!("{}TimeLeft", side_name(color)), ChessClock::read_time);
                let times = ByColor { white: Some(time(Color::White)?), black: Some(time(Color::Black)?) };
                Some(clock.resumed(game.plies(), times))
            }
            None => None,
        };
        let notes = saved.notes(&game)?;
        let mut session = Self::under(setup, Arbiter::new(game, clock, Regulations::default()).with_notes(notes));
        if let Some(ruling) = session.arbiter.ruling() {
            return Err(format!("it has no result, but the game is over: {ruling}"));
        }
        let own = session.own_tags(Duration::ZERO);
        let is_ours = |name: &str| own.iter().any(|(ours, _)| ours.eq_ignore_ascii_case(name));
        session.edited.clone_from(&record);
        session.edited.tags.retain(|(name, _)| FREE_TAGS.contains(&name.as_str()) || !is_ours(name));
        session.comments.clone_from(&record.comments);
        Ok(session)
    }
}

struct Saved<'a>(&'a Record);

impl Saved<'_> {
    fn read<T>(&self, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let value = self.0.tag(name).ok_or_else(|| format!("its {name} tag is missing"))?;
        parse(value.trim())
            .ok_or_else(|| format!("its {name} tag cannot be \"{:.40}\"", value.escape_debug().to_string()))
    }

    fn read_list<T>(&self, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>, String> {
        self.read(name, |value| if value == NOTHING { Some(Vec::new()) } else { value.split(' ').map(parse).collect() })
    }

    fn check_format(&self) -> Result<(), String> {
        if self.0.tag(MAGIC_TAG).is_none() {
            return Err(format!(
                "it has no {MAGIC_TAG} tag, so it is cut short or was not saved by passant play; \
                 --from starts a new game at the end of any other"
            ));
        }
        match (self.read(MAGIC_TAG, |value| value.parse().ok())?, self.0.result) {
            (VERSION, None | Some("*")) => Ok(()),
            (VERSION, Some(result)) => Err(format!("the game is over ({result}); passant review goes through it")),
            (version, _) => Err(format!("its format is version {version}, and this Passant reads version {VERSION}")),
        }
    }

    /// A file that has lost or changed a move is often still a legal game, so the tags say where it must end.
    fn check_moves(&self) -> Result<(), String> {
        let (game, plies) = (&self.0.game, self.read("PlyCount", |value| value.parse::<usize>().ok())?);
        if game.plies() != plies {
            return Err(format!("it has {} half-moves, but its PlyCount tag says {plies}", game.plies()));
        }
        let position = self.read("CurrentPosition", |value| Game::from_fen(value).ok())?;
        if game.moves().contains(&None) || position.fen() != game.fen() {
            return Err("its moves do not lead to the position in its CurrentPosition tag".into());
        }
        Ok(())
    }

    fn seat(&self, color: Color) -> Result<Seat, String> {
        let side = side_name(color);
        let name = self.read(side, |name| Some(name.to_owned()))?;
        let kind = |value: &str| ["human", "program"].into_iter().find(|&kind| kind == value);
        let level =
            |value: &str| Some(SkillLevel::from_elo(value.parse().ok()?)).filter(|level| level.to_string() == value);
        Ok(match self.read(&format!("{side}Type"), kind)? {
            "human" => Seat { name, level: None },
            _ => Seat { name, level: Some(self.read(&format!("{side}Elo"), level)?) },
        })
    }

    fn setup(&self) -> Result<Setup, String> {
        let seats = ByColor { white: self.seat(Color::White)?, black: self.seat(Color::Black)? };
        if seats.iter().all(|seat| seat.level.is_some()) {
            return Err("neither its WhiteType nor its BlackType tag is \"human\"".into());
        }
        let rules = |value: &str| [Rules::Casual, Rules::Tournament].into_iter().find(|rules| rules.name() == value);
        Ok(Setup {
            seats,
            rules: self.read("Rules", rules)?,
            control: self.read_list("TimeControl", |value| value.parse().ok())?.pop(),
            chess960: self.0.tag("Variant").is_some_and(|variant| variant.contains("960")),
            seed: self.read("Seed", |value| value.parse().ok())?,
            date: self.read("Date", |date| Some(date.to_owned()))?,
        })
    }

    fn notes(&self, game: &Game) -> Result<Notes, String> {
        let marked = |name| {
            let sides = self.read_list(name, |word| Color::ALL.into_iter().find(|&color| side_name(color) == word))?;
            Ok::<_, String>(ByColor::new_with(|color| sides.contains(&color)))
        };
        let piece = |word: &str| word.parse::<Square>().ok().filter(|&at| game.position().occupied().contains(at));
        Ok(Notes {
            has_erred: marked("IllegalMoves")?,
            offers: marked("DrawOffers")?,
            touched: self.read_list("Touched", piece)?,
            bound: self.read_list("Announced", |word| game.parse_move(word).ok())?.pop(),
        })
    }
}
