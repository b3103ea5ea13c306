//! Events become lines.

use vampirc_uci::{UciInfoAttribute as Info, UciMessage, UciMove, UciOptionConfig, UciPiece, UciSquare};

use super::EMPTY;
use crate::chess::notation::NULL_MOVE;
use crate::engine::score::{Bound, Evaluation};
use crate::engine::uci::options::{Declaration, Kind};
use crate::engine::{Event, Line, Statistics};

/// The answer to `uci`.
pub fn greeting(options: &[Declaration]) -> Vec<String> {
    let name = concat!("Passant ", env!("CARGO_PKG_VERSION"));
    let declare = |option: &Declaration| {
        let name = option.name.to_owned();
        UciMessage::Option(match option.kind {
            Kind::Check { default } => UciOptionConfig::Check { name, default: Some(default) },
            Kind::Spin { default, min, max } => {
                UciOptionConfig::Spin { name, default: Some(default), min: Some(min), max: Some(max) }
            }
            Kind::Button => UciOptionConfig::Button { name },
            Kind::Text => UciOptionConfig::String { name, default: Some(EMPTY.into()) },
        })
    };
    let identity = [UciMessage::id_name(name), UciMessage::id_author("the Passant developers")];
    identity
        .into_iter()
        .chain(options.iter().map(declare))
        .chain([UciMessage::UciOk])
        .map(|message| message.to_string())
        .collect()
}

pub fn write_event(event: &Event, show_wdl: bool) -> Vec<String> {
    let messages = match event {
        Event::Ready => vec![UciMessage::ReadyOk],
        Event::Notice(text) | Event::Refusal(text) => {
            // One line of ASCII, whatever the user's text held.
            let plain = text.chars().map(|c| if c == ' ' || c.is_ascii_graphic() { c } else { '?' });
            vec![UciMessage::info_string(plain.collect())]
        }
        Event::Progress(statistics) => vec![UciMessage::Info(totals(statistics).to_vec())],
        Event::CurrentMove { depth, mv, number } => {
            let number = Info::Any("currmovenumber".into(), number.to_string());
            vec![UciMessage::Info(vec![Info::Depth(*depth as u8), Info::CurrMove(wire_move(mv)), number])]
        }
        Event::Lines(lines, statistics) => {
            (1..).zip(lines).map(|(rank, line)| line_info(rank, line, statistics, show_wdl)).collect()
        }
        Event::BestMove { best, ponder } => {
            vec![UciMessage::BestMove {
                best_move: wire_move(best.as_deref().unwrap_or(NULL_MOVE)),
                ponder: ponder.as_deref().map(wire_move),
            }]
        }
    };
    messages.iter().map(UciMessage::to_string).collect()
}

fn line_info(rank: u16, line: &Line, statistics: &Statistics, show_wdl: bool) -> UciMessage {
    let score = match line.score {
        Evaluation::Centipawns(centipawns) => format!("cp {centipawns}"),
        Evaluation::Mate(moves) => format!("mate {moves}"),
    };
    let bound = match line.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    let (depth, score) = (Info::Depth(line.depth as u8), Info::Any("score".into(), score + bound));
    if line.moves.is_empty() {
        return UciMessage::Info(vec![depth, score]);
    }
    let mut fields = vec![depth, Info::SelDepth(line.selective_depth as u8), Info::MultiPv(rank), score];
    fields.extend(
        show_wdl.then(|| Info::Any("wdl".into(), format!("{} {} {}", line.wdl.win, line.wdl.draw, line.wdl.loss))),
    );
    fields.extend(totals(statistics));
    fields.push(Info::Pv(line.moves.iter().map(|mv| wire_move(mv)).collect()));
    UciMessage::Info(fields)
}

fn totals(statistics: &Statistics) -> [Info; 5] {
    [
        Info::Nodes(statistics.nodes),
        Info::Nps(statistics.nodes_per_second()),
        Info::HashFull(statistics.hash_full),
        Info::TbHits(statistics.tablebase_hits),
        Info::Time(chrono::Duration::from_std(statistics.time).unwrap_or_default()),
    ]
}

/// `text` is a move that the engine wrote, or `0000`.
fn wire_move(text: &str) -> UciMove {
    let square = |at: usize| UciSquare::from(text.as_bytes()[at].into(), text.as_bytes()[at + 1] - b'0');
    UciMove { from: square(0), to: square(2), promotion: text[4..].parse::<UciPiece>().ok() }
}
