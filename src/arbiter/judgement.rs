//! What the Laws make of a recorded game.

use std::time::Duration;

use shakmaty::{ByColor, Color};

use super::{Arbiter, Reason, Regulations, Ruling, result_text};
use crate::notation::{Record, move_number};
use crate::rules::{CanMate, Claim, Effort, Game, Move};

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
    let start = |ply: usize| Arbiter::new(Game::starting_at(game.positions()[ply].clone()), None, regulations);
    // A null move makes it analysis and not a game, so only what follows the last one is judged.
    let first = game.moves().iter().rposition(Option::is_none).map_or(0, |ply| ply + 1);
    let mut arbiter = start(first);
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
    if ["time forfeit", "on time", "timeout", "flag"].iter().any(|phrase| words.contains(phrase)) {
        Reason::FlagFall(loser)
    } else if words.contains("illegal") || words.contains("rules infraction") {
        Reason::SecondIllegalMove(loser)
    } else {
        Reason::Resignation(loser)
    }
}

impl Judgement {
    pub fn of(record: &Record, effort: Effort) -> Self {
        let (arbiter, last) = (replay(&record.game, effort), record.game.position());
        let can_mate = ByColor::new_with(|color| last.can_mate(color, effort));
        let winner = Color::ALL.into_iter().find(|&color| record.result == Some(result_text(Some(color))));
        let ruling = arbiter.ruling().cloned().or_else(|| {
            let dead = can_mate.iter().all(|answer| *answer == CanMate::No).then_some(Reason::DeadPosition);
            let unwinnable =
                winner.filter(|&winner| can_mate[winner] == CanMate::No).map(|winner| recorded_loss(record, !winner));
            // Only the mover's clock runs, so a draw on time is the mover's flag.
            let (flag, waiting) = (Reason::FlagFall(last.turn()), !last.turn());
            let drawn_on_time = record.result == Some(result_text(None)) && recorded_loss(record, last.turn()) == flag;
            let won_on_time = drawn_on_time && matches!(can_mate[waiting], CanMate::Yes(_));
            let drawn = dead.or(unwinnable).map(|reason| Ruling { winner: None, reason });
            drawn.or(won_on_time.then_some(Ruling { winner: Some(waiting), reason: flag }))
        });

        let mut findings = Vec::new();
        let tagged = record.tag("Result").filter(|tag| ["1-0", "0-1", "1/2-1/2"].contains(tag));
        if let Some((tagged, recorded)) = tagged.zip(record.result).filter(|(tagged, recorded)| tagged != recorded) {
            findings.push(format!("the Result tag says {tagged}, but the moves end in {recorded}"));
        }
        if let Some(ruling) = &ruling {
            let ended = arbiter.game().position();
            if ended != last && arbiter.ruling().is_some() {
                findings.push(format!(
                    "play went on after the game had ended, before move {} {ruling}",
                    move_number(ended)
                ));
            }
            if let Some(recorded) =
                record.result.filter(|&result| result != "*" && result != result_text(ruling.winner))
            {
                findings.push(format!(
                    "the recorded result is {recorded}, but the Laws give {}. {ruling}",
                    result_text(ruling.winner)
                ));
            }
        }
        let claims = if ruling.is_none() { open_claims(&arbiter) } else { Vec::new() };
        Self { ruling, claims, can_mate, findings }
    }
}
