//! The UCI options: their names, ranges and meanings.

use std::path::PathBuf;
use std::time::Duration;

use crate::engine::skill::SkillLevel;
use crate::engine::tablebase::MAX_PIECES;
use crate::engine::{
    DEFAULT_BOOK_DEPTH, DEFAULT_HASH_MEGABYTES, DEFAULT_MOVE_OVERHEAD, DEFAULT_OPTIMISM, MAX_CONTEMPT,
    MAX_HASH_MEGABYTES, MAX_OPTIMISM, MAX_THREADS, Opponent, Setting,
};

#[derive(Clone, Copy)]
pub enum Kind {
    Check {
        default: bool,
    },
    Spin {
        default: i64,
        min: i64,
        max: i64,
    },
    Button,
    /// Empty by default.
    Text,
}

const OFF: Kind = Kind::Check { default: false };
const ON: Kind = Kind::Check { default: true };
/// More than any position has moves.
const MAX_LINES: usize = 256;
const MAX_OVERHEAD_MILLISECONDS: i64 = 5000;
const MAX_PROBE_DEPTH: usize = 100;
const MAX_BOOK_DEPTH: i64 = 500;
/// A week.
const MAX_SAVE_SECONDS: i64 = 7 * 24 * 3600;

/// A checked value. A check is 0 or 1.
struct Value<'a> {
    number: i64,
    text: &'a str,
}

impl Value<'_> {
    fn is_on(&self) -> bool {
        self.number != 0
    }

    /// `None` for the empty string.
    fn path(&self) -> Option<PathBuf> {
        (!self.text.is_empty()).then(|| self.text.into())
    }
}

/// What setting an option does.
pub enum Effect {
    Engine(Setting),
    Chess960(bool),
    ShowWdl(bool),
    LogFile(String),
    #[cfg(feature = "tune")]
    Tune(i32),
    /// The value is refused, since the option needs this.
    Needs(&'static str),
    None,
}

pub struct Declaration {
    pub name: &'static str,
    pub kind: Kind,
    effect: fn(Value<'_>) -> Effect,
}

pub fn declarations() -> Vec<Declaration> {
    use Effect::Engine;
    let option = |name, kind, effect| Declaration { name, kind, effect };
    let count = |default: usize, max: usize| Kind::Spin { default: default as i64, min: 1, max: max as i64 };
    let from_zero = |default, max| Kind::Spin { default, min: 0, max };
    let overhead = from_zero(DEFAULT_MOVE_OVERHEAD.as_millis() as i64, MAX_OVERHEAD_MILLISECONDS);
    let contempt = Kind::Spin { default: 0, min: (-MAX_CONTEMPT).into(), max: MAX_CONTEMPT.into() };
    let [default, min, max] = [SkillLevel::DEFAULT, SkillLevel::MIN, SkillLevel::MAX].map(|level| level.elo().into());
    let elo = Kind::Spin { default, min, max };
    let skill = from_zero(SkillLevel::FULL_SKILL.into(), SkillLevel::FULL_SKILL.into());
    let options = vec![
        option("Hash", count(DEFAULT_HASH_MEGABYTES, MAX_HASH_MEGABYTES), |value| {
            Engine(Setting::Hash(value.number as usize))
        }),
        option("Threads", count(1, MAX_THREADS), |value| Engine(Setting::Threads(value.number as usize))),
        option("Clear Hash", Kind::Button, |_| Engine(Setting::ClearHash)),
        // It tells the GUI that `go ponder` works. The engine needs no warning of it.
        option("Ponder", OFF, |_| Effect::None),
        option("MultiPV", count(1, MAX_LINES), |value| Engine(Setting::MultiPv(value.number as usize))),
        option("Move Overhead", overhead, |value| {
            Engine(Setting::MoveOverhead(Duration::from_millis(value.number as u64)))
        }),
        option("UCI_Chess960", OFF, |value| Effect::Chess960(value.is_on())),
        option("UCI_ShowWDL", OFF, |value| Effect::ShowWdl(value.is_on())),
        option("SyzygyPath", Kind::Text, |value| Engine(Setting::SyzygyPath(value.text.into()))),
        option("EvalFile", Kind::Text, |value| Engine(Setting::EvalFile(value.path()))),
        option("Debug Log File", Kind::Text, |value| Effect::LogFile(value.text.into())),
        option("SyzygyProbeDepth", count(1, MAX_PROBE_DEPTH), |value| {
            Engine(Setting::SyzygyProbeDepth(value.number as u8))
        }),
        option("SyzygyProbeLimit", from_zero(MAX_PIECES as i64, MAX_PIECES as i64), |value| {
            Engine(Setting::SyzygyProbeLimit(value.number as usize))
        }),
        option("Syzygy50MoveRule", ON, |value| Engine(Setting::Syzygy50MoveRule(value.is_on()))),
        option("HashFile", Kind::Text, |value| Engine(Setting::HashFile(value.text.into()))),
        option("Save Hash", Kind::Button, |_| Engine(Setting::SaveHash)),
        option("Load Hash", Kind::Button, |_| Engine(Setting::LoadHash)),
        option("HashSaveSeconds", from_zero(0, MAX_SAVE_SECONDS), |value| {
            Engine(Setting::HashSaveInterval((value.number > 0).then(|| Duration::from_secs(value.number as u64))))
        }),
        option("NeverClearHash", OFF, |value| Engine(Setting::NeverClearHash(value.is_on()))),
        option("PersistHash", OFF, |value| Engine(Setting::PersistHash(value.is_on()))),
        option("UCI_AnalyseMode", OFF, |value| Engine(Setting::AnalyseMode(value.is_on()))),
        option("Contempt", contempt, |value| Engine(Setting::Contempt(value.number as i32))),
        option("ContemptByRating", OFF, |value| Engine(Setting::ContemptByRating(value.is_on()))),
        option("Optimism", from_zero(DEFAULT_OPTIMISM.into(), MAX_OPTIMISM.into()), |value| {
            Engine(Setting::Optimism(value.number as u32))
        }),
        option("UCI_Opponent", Kind::Text, |value| match read_opponent(value.text) {
            None if !value.text.is_empty() => Effect::Needs("a title, a rating, human or computer, and a name"),
            opponent => Engine(Setting::Opponent(opponent)),
        }),
        option("OwnBook", OFF, |value| Engine(Setting::OwnBook(value.is_on()))),
        option("BookFile", Kind::Text, |value| Engine(Setting::BookFile(value.path()))),
        option("BookDepth", from_zero(DEFAULT_BOOK_DEPTH.into(), MAX_BOOK_DEPTH), |value| {
            Engine(Setting::BookDepth(value.number as u32))
        }),
        option("Best Book Move", OFF, |value| Engine(Setting::BestBookMove(value.is_on()))),
        option("UCI_LimitStrength", OFF, |value| Engine(Setting::LimitStrength(value.is_on()))),
        option("UCI_Elo", elo, |value| Engine(Setting::Elo(value.number as u32))),
        option("Skill Level", skill, |value| Engine(Setting::SkillLevel(value.number as u32))),
        option("Seed", from_zero(0, i32::MAX.into()), |value| {
            Engine(Setting::Seed((value.number > 0).then_some(value.number as u64)))
        }),
    ];
    #[cfg(feature = "tune")]
    let options = {
        let tunables = crate::engine::search::params::TUNABLES.iter().map(|tunable| {
            let (min, max) = (i64::from(*tunable.range.start()), i64::from(*tunable.range.end()));
            option(tunable.name, Kind::Spin { default: tunable.default.into(), min, max }, |value| {
                Effect::Tune(value.number as i32)
            })
        });
        options.into_iter().chain(tunables).collect()
    };
    options
}

/// The option with this name, in any case.
pub fn find(name: &str) -> Option<Declaration> {
    declarations().into_iter().find(|option| option.name.eq_ignore_ascii_case(name))
}

/// As in `GM 2800 human Some Name`, with `none` for an unknown title or rating.
fn read_opponent(text: &str) -> Option<Opponent> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let [title, rating, kind, name @ ..] = words.as_slice() else { return None };
    let is_known = |word: &str| !word.eq_ignore_ascii_case("none");
    Some(Opponent {
        title: is_known(title).then(|| title.to_string()),
        // Some GUIs write an unknown rating as zero.
        rating: is_known(rating).then(|| rating.parse()).transpose().ok()?.filter(|&rating| rating > 0),
        is_computer: ["human", "computer"].iter().position(|known| kind.eq_ignore_ascii_case(known))? == 1,
        name: name.join(" "),
    })
}

impl Declaration {
    /// The effect of `text`, and a complaint if it had to be clamped or refused.
    pub fn read(&self, text: &str) -> (Effect, Option<String>) {
        let (name, apply) = (self.name, |number| (self.effect)(Value { number, text }));
        let refuse =
            |wanted: &str| (Effect::None, Some(format!("{name} needs {wanted}, not \"{text:.40}\"; it is unchanged")));
        match self.kind {
            Kind::Button | Kind::Text => match apply(0) {
                Effect::Needs(wanted) => refuse(wanted),
                effect => (effect, None),
            },
            Kind::Check { .. } => text
                .to_ascii_lowercase()
                .parse::<bool>()
                .map_or_else(|_| refuse("true or false"), |on| (apply(on.into()), None)),
            Kind::Spin { min, max, .. } => match text.parse::<f64>() {
                Ok(number) if number.is_finite() => {
                    let clamped = (number as i64).clamp(min, max);
                    (
                        apply(clamped),
                        (clamped != number as i64).then(|| format!("{name} goes from {min} to {max}; using {clamped}")),
                    )
                }
                _ => refuse("a number"),
            },
        }
    }
}
