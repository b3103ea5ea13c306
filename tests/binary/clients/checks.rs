//! What clients check beyond a single answer, which is `strictness`'s part.

use crate::harness::{Uci, after, played, run};

/// An `option` line.
pub struct Declared<'a> {
    pub name: &'a str,
    kind: &'a str,
    pub default: Option<&'a str>,
    range: Option<(i32, i32)>,
}

impl<'a> Declared<'a> {
    pub fn all(greeting: &'a str) -> Vec<Self> {
        let read = |line: &'a str| {
            let (name, _) = line.strip_prefix("option name ")?.split_once(" type ")?;
            let word = |key| after(line, key).first().copied();
            let range = word("min").zip(word("max")).map(|(min, max)| (min.parse().unwrap(), max.parse().unwrap()));
            Some(Self { name, kind: word("type")?, default: word("default"), range })
        };
        greeting.lines().filter(|line| line.starts_with("option")).map(|line| read(line).expect(line)).collect()
    }
}

#[test]
fn the_greeting_suits_every_client() {
    let greeting = run(&[], "uci\n").stdout;
    let identity = format!("id name Passant {}\nid author the Passant developers\n", env!("CARGO_PKG_VERSION"));
    assert!(greeting.is_ascii() && greeting.starts_with(&identity) && greeting.ends_with("\nuciok\n"), "{greeting}");
    let options = Declared::all(&greeting);
    assert_eq!(options.len() + 3, greeting.lines().count());
    for Declared { name, kind, default, range } in options {
        let is_keyword = |word: &str| ["name", "value", "type", "default", "min", "max", "var"].contains(&word);
        let is_sound = match (kind, default, range) {
            ("spin", Some(default), Some((min, max))) => (min..=max).contains(&default.parse().unwrap()),
            ("check", Some("true" | "false"), None) | ("string", Some(_), None) | ("button", None, None) => true,
            _ => false,
        };
        assert!(is_sound && !name.to_lowercase().split(' ').any(is_keyword), "{name}");
    }
}

/// python-chess keeps a bound's flag for good, and Cute Chess ignores its score.
#[test]
fn a_search_to_a_depth_ends_on_an_exact_score() {
    let mut engine = Uci::start();
    for moves in ["", "e2e4 f7f5 e4f5", "e2e4 e7e5 g1f3 f7f6 f3e5"] {
        let answer = engine.search("", moves, "depth 9");
        assert!(!answer.scored().last().unwrap().contains("bound"), "{answer:?}");
    }
}

#[test]
fn two_engines_agree_on_who_is_mating_and_no_line_outlasts_the_game() {
    let mut claims = [0; 2];
    for fen in
        ["8/8/8/4k3/8/8/8/RQ2K3 w - - 0 1", "8/8/8/4k3/8/8/8/R3K3 w - - 90 80", "5k2/5P2/4K3/8/8/8/8/8 w - - 0 1"]
    {
        let (mut engines, mut moves) = ([Uci::start(), Uci::start()], String::new());
        for side in (0..2).cycle() {
            let game = played(fen, &moves);
            if game.ending().is_some() || !game.claims().is_empty() {
                break;
            }
            let answer = engines[side].search(fen, &moves, "nodes 8000").strictly_verified(Some(&game));
            if let Some(mate) = answer.last("mate").first() {
                assert_eq!(mate.starts_with('-'), side == 1, "{answer:?}");
                claims[side] += 1;
            }
            moves += &format!(" {}", answer.best());
        }
    }
    assert!(claims.iter().all(|&count| count > 0));
}
