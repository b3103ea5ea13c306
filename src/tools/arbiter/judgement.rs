//! What the Laws make of a recorded game.

use std::time::Duration;

use shakmaty::{ByColor, Color};

use super::{Arbiter, Reason, Regulations, Ruling};
use crate::chess::notation::{Record, is_result, move_number, result_text};
use crate::chess::rules::{CanMate, Claim, Effort, Game, Move};

/// Whole phrases, since a player who was only "low on time" did not lose by it.
const FLAG_FALL: [&str; 11] = [
    "time forfeit",
    "timeout",
    "flag fall",
    "flag fell",
    "forfeits on time",
    "wins on time",
    "won on time",
    "loses on time",
    "lost on time",
    "draw on time",
    "drawn on time",
];

pub struct Judgement {
    /// What the Laws decide. A result that they leave to the players, such as a fair resignation, is not a ruling.
    pub ruling: Option<Ruling>,
    /// The claims open to the player to move, each with the moves of which one must be announced, if one must.
    pub claims: Vec<(Claim, Vec<Move>)>,
    /// In the last position.
    pub can_mate: ByColor<CanMate>,
    /// Where the record contradicts the Laws.
    pub findings: Vec<String>,
}

/// Replays `game` until the arbiter ends it.
fn replay(game: &Game, effort: Effort) -> Arbiter {
    let regulations = Regulations { effort, ..Regulations::default() };
    // A null move makes it analysis and not a game, so only what follows the last one is judged.
    let first = game.moves().iter().rposition(Option::is_none).map_or(0, |ply| ply + 1);
    let mut arbiter = Arbiter::new(Game::starting_at(game.positions()[first].clone()), None, regulations);
    let _ = game.moves()[first..].iter().flatten().try_for_each(|&mv| arbiter.play(mv, Duration::ZERO));
    arbiter
}

fn open_claims(arbiter: &Arbiter) -> Vec<(Claim, Vec<Move>)> {
    let open = |claim: Claim| {
        if arbiter.valid_claims(None).contains(&claim) {
            return Some((claim, Vec::new()));
        }
        let moves: Vec<Move> = arbiter
            .permitted_moves()
            .into_iter()
            .filter(|&mv| arbiter.valid_claims(Some(mv)).contains(&claim))
            .collect();
        (!moves.is_empty()).then_some((claim, moves))
    };
    [Claim::ThreefoldRepetition, Claim::FiftyMoves].into_iter().filter_map(open).collect()
}

/// How the record says that `loser` lost. Sites and programs each have their own words.
fn recorded_loss(record: &Record, loser: Color) -> Reason {
    let words = format!("{} {}", record.tag("Termination").unwrap_or_default(), record.closing).to_lowercase();
    if FLAG_FALL.iter().any(|phrase| words.contains(phrase)) {
        Reason::FlagFall(loser)
    } else if words.contains("illegal") || words.contains("rules infraction") {
        Reason::SecondIllegalMove(loser)
    } else {
        Reason::Resignation(loser)
    }
}

/// What the Laws make of the recorded result of a game that no move has ended.
fn overrule(record: &Record, can_mate: &ByColor<CanMate>) -> Option<Ruling> {
    if can_mate.iter().all(|answer| *answer == CanMate::No) {
        return Some(Ruling { winner: None, reason: Reason::DeadPosition });
    }
    if let Some(winner) = record.winner().filter(|&winner| can_mate[winner] == CanMate::No) {
        return Some(Ruling { winner: None, reason: recorded_loss(record, !winner) });
    }
    // Only the side to move's clock runs, so a draw on time is the side to move's flag.
    let side = record.game.position().turn();
    let is_drawn_on_time = record.is_drawn() && recorded_loss(record, side) == Reason::FlagFall(side);
    (is_drawn_on_time && matches!(can_mate[!side], CanMate::Yes(_)))
        .then_some(Ruling { winner: Some(!side), reason: Reason::FlagFall(side) })
}

/// Where the record contradicts itself, the `arbiter` that replayed it, or the `ruling`.
fn findings(record: &Record, arbiter: &Arbiter, ruling: Option<&Ruling>) -> Vec<String> {
    let mut findings = Vec::new();
    let tagged = record.tag("Result").filter(|tag| is_result(tag));
    if let Some((tagged, recorded)) = tagged.zip(record.result).filter(|(tagged, recorded)| tagged != recorded) {
        findings.push(format!("the Result tag says {tagged}, but the moves end in {recorded}"));
    }
    let Some(ruling) = ruling else { return findings };
    let (ended, lawful) = (arbiter.game().position(), result_text(ruling.winner));
    if arbiter.ruling().is_some() && ended != record.game.position() {
        findings.push(format!("play went on after the game had ended, before move {} {ruling}", move_number(ended)));
    }
    if let Some(recorded) = record.result.filter(|&result| result != "*" && result != lawful) {
        findings.push(format!("the recorded result is {recorded}, but the Laws give {lawful}. {ruling}"));
    }
    findings
}

impl Judgement {
    pub fn of(record: &Record, effort: Effort) -> Self {
        let arbiter = replay(&record.game, effort);
        let can_mate = ByColor::new_with(|color| record.game.position().can_mate(color, effort));
        let ruling = arbiter.ruling().cloned().or_else(|| overrule(record, &can_mate));
        let claims = if ruling.is_none() { open_claims(&arbiter) } else { Vec::new() };
        let findings = findings(record, &arbiter, ruling.as_ref());
        Self { ruling, claims, can_mate, findings }
    }
}
