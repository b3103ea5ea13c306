//! The openings that people play: common lines commonly, and left sooner at the lower levels.

use std::collections::HashMap;

use fastrand::Rng;

use super::{Question, SkillLevel};
use crate::chess::notation::parse_san;
use crate::chess::rules::{Key, Move, Position};
use crate::engine::book::{self, BookMove};

const LINES: &str = include_str!("repertoire.txt");
/// From here up, a level chooses as masters do.
const MASTER_ELO: u32 = 2400;
/// The lowest level knows two to four moves of a game's opening.
const LEAST_KNOWN: std::ops::RangeInclusive<u32> = 2..=4;
const ELO_PER_MOVE_KNOWN: u32 = 300;

/// A move, with its weights among beginners and among masters.
type Offer = (Move, [u32; 2]);

pub struct Repertoire(HashMap<Key, Vec<Offer>>);

impl Repertoire {
    pub fn embedded() -> Self {
        let mut offers: HashMap<Key, Vec<Offer>> = HashMap::new();
        for line in LINES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (mut words, mut position) = (line.split_whitespace(), Position::default());
            let weights = [(); 2].map(|()| words.next().and_then(|word| word.parse::<u32>().ok()).expect(line));
            for word in words {
                let (mv, known) = (parse_san(&position, word).expect(line), offers.entry(position.key()).or_default());
                match known.iter_mut().find(|(offered, _)| *offered == mv) {
                    Some((_, sums)) => *sums = [sums[0] + weights[0], sums[1] + weights[1]],
                    None => known.push((mv, weights)),
                }
                position.play(mv);
            }
        }
        Self(offers)
    }

    /// One of the question's moves, while the level still knows the line.
    pub fn choose(&self, question: &Question<'_>) -> Option<Move> {
        let (position, mut lots) = (question.game.position(), Rng::with_seed(question.seed));
        let height = question.level.elo() - SkillLevel::MIN.elo();
        if position.fullmoves() > lots.u32(LEAST_KNOWN) + height / ELO_PER_MOVE_KNOWN {
            return None;
        }
        let tenths = (10 * height / (MASTER_ELO - SkillLevel::MIN.elo())).min(10);
        let weigh = |&(mv, [beginners, masters]): &Offer| {
            let weight = (beginners * (10 - tenths) + masters * tenths) as u16;
            (weight > 0 && question.moves.contains(&mv)).then_some(BookMove { mv, weight })
        };
        let offers: Vec<BookMove> = self.0.get(&position.key())?.iter().filter_map(weigh).collect();
        book::weighted(&offers, &mut Rng::with_seed(lots.u64(..) ^ position.key()))
    }
}
