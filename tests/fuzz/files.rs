//! The files that Passant writes and reads back. A file that is accepted is then put to use.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use crossbeam_channel::Receiver;

use super::{Target, assert_legal};
use crate::chess::notation::{Entry, Letters, Reader, decode};
use crate::chess::rules::Game;
use crate::chess::rules::testing::played;
use crate::engine::book::{self, Book};
use crate::engine::nnue::{Network, NetworkError};
use crate::engine::{Engine, Event, Limits, Setting};
use crate::tools::book_builder::{Effort, Explorer, Standards};
use crate::tools::checkers;
use crate::tools::matches::{self, Adjudication, Conditions, Control, Entrant, Streak};
use crate::tools::play::Session;
use crate::tools::review::{self, Assessment, Journal, Report};

const BINARY_WORDS: &str = "\0|\0\0\0\0|\u{1}|\u{7f}";
const CHECKSUM_BYTES: usize = 4;

fn format(name: &str) -> Vec<u8> {
    fs::read(format!("tests/formats/{name}")).unwrap()
}

/// A file for each input in turn.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn holding(&self, bytes: &[u8]) -> PathBuf {
        let path = self.0.path().join("input");
        // Some file systems flush a file that is overwritten, which would take most of the time.
        let _ = fs::remove_file(&path);
        fs::write(&path, bytes).unwrap();
        path
    }
}

/// Gives `bytes` the `length` that its header promises, if that is modest, and ends it in its CRC-32.
fn seal(bytes: &mut Vec<u8>, length: Option<usize>) {
    const MAX_LENGTH: usize = 1 << 20;
    let length = length.filter(|&length| length <= MAX_LENGTH).unwrap_or(bytes.len());
    bytes.resize(length.saturating_sub(CHECKSUM_BYTES), 0);
    bytes.extend(crc32fast::hash(bytes).to_le_bytes());
}

struct Searcher(Engine, Receiver<Event>);

impl Searcher {
    fn new() -> Self {
        let (engine, events) = Engine::new().unwrap();
        engine.set(Setting::Hash(1));
        Self(engine, events)
    }

    /// Returns whether the engine took `setting` without a refusal.
    fn takes(&self, setting: Setting) -> bool {
        self.0.set(setting);
        self.0.ping();
        let events: Vec<Event> = self.1.iter().take_while(|event| *event != Event::Ready).collect();
        !events.iter().any(|event| matches!(event, Event::Refusal(_)))
    }

    /// The search has no complaint, and all its lines are legal.
    fn assert_plays(&mut self, game: &Game) {
        self.0.go(game.clone(), Limits::nodes(500));
        loop {
            match self.1.recv().unwrap() {
                Event::Lines(lines, _) => {
                    let mut game = game.clone();
                    lines[0].moves.iter().for_each(|mv| game.play(mv).unwrap());
                }
                Event::BestMove { best, .. } => return assert!(game.legal_moves().contains(&best.unwrap())),
                Event::Notice(text) | Event::Refusal(text) => panic!("{text}"),
                _ => {}
            }
        }
    }
}

#[test]
fn network_files() {
    fn repair(bytes: &mut Vec<u8>) {
        let expected = match Network::from_bytes(bytes) {
            Err(NetworkError::Short | NetworkError::Long) => {
                let [version, width, buckets] = [2, 3, 4].map(|i| u32::from_le_bytes(bytes.as_chunks().0[i]) as usize);
                let rows = 768 * (1 + usize::from(*bytes[20..52].iter().max().unwrap()));
                Some(56 + rows * width * (3 - version) + buckets * (4 * width + 4))
            }
            _ => None,
        };
        seal(bytes, expected);
    }
    let (scratch, mut searcher) = (Scratch::new(), Searcher::new());
    let seeds = ["network-v1.nnue", "network-v2.nnue"].map(format);
    Target { repair, ..Target::new(seeds, BINARY_WORDS, 100) }.fuzz(move |bytes| {
        let Ok(network) = Network::from_bytes(bytes) else { return false };
        // The engine reads a path only if it is new to it.
        let path = scratch.holding(bytes).with_added_extension(network.checksum().to_string());
        fs::rename(path.with_extension(""), &path).unwrap();
        assert!(searcher.takes(Setting::EvalFile(Some(path.clone()))));
        searcher.assert_plays(&played("", "e2e4 d7d5"));
        fs::remove_file(path).unwrap();
        true
    });
}

#[test]
fn hash_files() {
    fn repair(bytes: &mut Vec<u8>) {
        let count = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        // As `docs/development.md` lays it out: the header, the clusters and the PV entries.
        let length = count(16).zip(count(24)).map(|(clusters, pv_entries)| 32 + 32 * clusters + 16 * pv_entries);
        seal(bytes, length.map(|length| length + CHECKSUM_BYTES));
    }
    let (scratch, mut searcher) = (Scratch::new(), Searcher::new());
    Target { repair, ..Target::new([format("analysis.hash")], BINARY_WORDS, 200) }.fuzz(move |bytes| {
        let is_loaded = searcher.takes(Setting::HashFile(scratch.holding(bytes))) && searcher.takes(Setting::LoadHash);
        if is_loaded {
            searcher.assert_plays(&Game::default());
        }
        is_loaded
    });
}

#[test]
fn book_files() {
    let (scratch, mut rng) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let line: Vec<&str> = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1".split(' ').collect();
    let games: Vec<Game> = (0..line.len()).map(|plies| played("", &line[..plies].join(" "))).collect();
    Target::new([format("book.bin")], BINARY_WORDS, 2_000).fuzz(move |bytes| {
        let Ok(mut book) = Book::open(&scratch.holding(bytes)) else { return false };
        for game in &games {
            let (offers, legal) = (book.moves(game).unwrap(), game.position().legal_moves());
            assert!(offers.iter().all(|offer| offer.weight > 0 && legal.contains(&offer.mv)));
            assert_eq!(book::weighted(&offers, &mut rng).is_some(), !offers.is_empty());
        }
        true
    });
}

#[test]
fn book_journals() {
    let (scratch, starts) = (Scratch::new(), [Game::default(), played("", "e2e4")]);
    Target::new([format("book.bin.journal")], " |\n|\r|e2e4|e7e5|g1f3 5|a|f", 150).fuzz(move |bytes| {
        let (path, effort) = (scratch.holding(bytes), Effort { nodes: 1000, lines: 2 });
        let Ok(mut explorer) = Explorer::new(&starts, effort, 2, 1, &path) else {
            assert!(fs::read(path).unwrap() == bytes, "a journal that is refused is left alone");
            return false;
        };
        let is_grown = explorer.grow(starts.len()).is_ok();
        let entries = explorer.entries(Standards { margin: 20, max_deficit: 50 });
        assert!(entries.iter().all(|entry| entry.weight > 0));
        is_grown
    });
}

#[test]
fn saved_games() {
    let words =
        "\n|\"|[|]|{|}|-|White|Black|program|Casual|e1|g8|Nf6|g8f6|[BlackElo \"900\"]|[Variant \"Chess960\"]|(d4)|$1|*";
    Target::new([format("game.pgn")], words, 3_000).fuzz(|bytes| {
        let Ok(session) = Session::from_pgn(&decode(bytes)) else { return false };
        assert_legal(session.arbiter().game());
        let saved = session.to_pgn(Duration::ZERO);
        let resumed = Session::from_pgn(&saved).unwrap_or_else(|refusal| panic!("{refusal}: {saved}"));
        let [before, after] =
            [&session, &resumed].map(|session| (session.arbiter().game(), session.clocks(Duration::ZERO)));
        assert_eq!(before, after);
        true
    });
}

#[test]
fn match_journals() {
    let entrant = |name: &str, value: &str| Entrant {
        command: "passant".into(),
        options: vec![(name.into(), value.into())],
        ..Entrant::default()
    };
    let win = Some(Streak { centipawns: 300, moves: 1, from_move: 1 });
    let conditions = Conditions {
        entrants: [entrant("Hash", "1"), entrant("Skill Level", "0")],
        control: Control::Nodes(200),
        openings: vec![Game::default()],
        has_book_openings: true,
        chess960: false,
        adjudication: Adjudication { win, ..Adjudication::default() },
        margin: Duration::ZERO,
        timeout: Duration::ZERO,
    };
    let (scratch, kept) = (Scratch::new(), format("match.pgn"));
    let words = "\n|\r|\"|[|]|{|}|;|[Ev|[Event \"Passant match\"]|[Round \"2.1\"]|1-0|1/2-1/2|*";
    Target::new([kept.clone()], words, 1_000).fuzz(move |bytes| {
        let path = scratch.holding(bytes);
        let games = || matches::Journal::open(&path, &conditions).map(|(_, outcomes)| outcomes.len());
        let Ok(before) = games() else {
            assert!(fs::read(&path).unwrap() == bytes, "a file that is refused is left alone");
            return false;
        };
        // The match goes on, and is resumed again.
        scratch.holding(&[fs::read(&path).unwrap(), kept.clone()].concat());
        assert_eq!(games().unwrap(), before + 2);
        true
    });
}

#[test]
fn review_journals() {
    fn repair(bytes: &mut Vec<u8>) {
        let seal = |line: &str| match line.trim_end().splitn(3, ' ').collect::<Vec<_>>()[..] {
            [key, _, json] if json.starts_with('[') => {
                format!("{key} {:08x} {json}\n", crc32fast::hash(json.as_bytes()))
            }
            _ => line.to_owned(),
        };
        *bytes = decode(bytes).split_inclusive('\n').map(seal).collect::<String>().into();
    }
    let game = &b"1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#"[..];
    let entry: Entry = Reader::new(game, Letters::default()).next().unwrap().unwrap();
    // The kept verdicts are written again, under this build's key.
    let (scratch, kept) = (Scratch::new(), String::from_utf8(format("review.journal")).unwrap());
    let verdicts: Vec<Assessment> = serde_json::from_str(&kept[kept.find('[').unwrap()..]).unwrap();
    let path = scratch.holding(b"");
    Journal::open(&path, String::new()).unwrap().record(&entry.record.game, &verdicts).unwrap();

    let words = "\n|\"|[|]|{|}|,|null|[]|true|WhiteMates|BlackMates|mistake|\"e4\"|<b>";
    Target { repair, ..Target::new([fs::read(path).unwrap()], words, 2_000) }.fuzz(move |bytes| {
        let journal = Journal::open(&scratch.holding(bytes), String::new());
        let Some(verdicts) = journal.ok().and_then(|mut journal| journal.recall(&entry.record.game)) else {
            return false;
        };
        let report = Report::new(None, 1, &entry, &verdicts);
        assert_eq!(report.moves.len(), entry.record.game.plies());
        assert!(!review::page_game(&entry.record, &report).contains("<b>"));
        let annotated = review::annotate(&entry, &report);
        let back = Reader::new(annotated.as_bytes(), Letters::default()).next().unwrap().unwrap();
        assert_eq!((back.fault, &back.record.game), (None, &entry.record.game));
        true
    });
}

#[test]
fn saved_games_of_checkers() {
    let words = "\n|\"|[|]|-|x|K|:|,|9-13|a3-b4|22-18|[FEN \"W:W18,K22:B1-3\"]|*";
    Target::new([format("checkers.pdn")], words, 3_000).fuzz(|bytes| {
        let Ok(game) = checkers::Game::from_pdn(&decode(bytes)) else { return false };
        assert_eq!(checkers::Game::from_pdn(&game.to_pdn()), Ok(game));
        true
    });
}
