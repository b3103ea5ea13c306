//! `passant-lab tune`: tunes the search's parameters by games.

mod spsa;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use crossbeam_channel::Receiver;
use passant::lab::interrupt::{self, Again};
use passant::lab::matches::{Adjudication, Conditions, Control, Entrant, Runner, Streak, openings};
use passant::lab::storage::{has_contents, write_atomically};
use passant::{Game, TimeControl};

use self::spsa::{Parameter, Spsa};

/// A step waits for its slowest game, so it has several for each thread.
const PAIRS_PER_THREAD: usize = 4;
const WON: Streak = Streak { centipawns: 400, moves: 4, from_move: 1 };
const DRAWN: Streak = Streak { centipawns: 10, moves: 6, from_move: 30 };

/// Tune the search's parameters by SPSA. Run it again to resume
#[derive(clap::Args)]
pub struct Args {
    /// The parameters to tune, as `passant spsa` names them
    #[arg(required = true)]
    names: Vec<String>,
    /// An engine that was built with the feature `tune`
    #[arg(long)]
    engine: PathBuf,
    /// The file in which the run keeps its values
    #[arg(long)]
    state: PathBuf,
    /// Openings in FEN, EPD or PGN
    #[arg(long)]
    openings: PathBuf,
    /// Pairs of games to play, in all
    #[arg(long, default_value_t = 15_000)]
    pairs: usize,
    #[arg(long, default_value = "2+0.02")]
    tc: TimeControl,
    /// Nodes a move, in place of a clock
    #[arg(long, conflicts_with = "tc")]
    nodes: Option<u64>,
    /// Write the result into this file: src/engine/search/params.rs
    #[arg(long)]
    write: Option<PathBuf>,
}

impl Args {
    fn start(&self) -> Result<Spsa> {
        let engine = self.engine.display();
        let output = Command::new(&self.engine).arg("spsa").output().with_context(|| format!("cannot run {engine}"))?;
        ensure!(output.status.success(), "{engine} was not built with the feature `tune`");
        let all: Vec<Parameter> =
            String::from_utf8(output.stdout)?.lines().map(Parameter::parse).collect::<Result<_>>()?;
        let find = |name: &String| {
            let found = all.iter().find(|parameter| parameter.name == *name);
            found.cloned().with_context(|| format!("{engine} has no parameter {name}"))
        };
        Ok(Spsa { parameters: self.names.iter().map(find).collect::<Result<_>>()?, pairs: self.pairs, pairs_played: 0 })
    }

    fn resume(&self) -> Result<Spsa> {
        let spsa: Spsa = serde_json::from_slice(&std::fs::read(&self.state)?)?;
        let names = spsa.parameters.iter().map(|parameter| &parameter.name);
        ensure!(names.eq(&self.names) && spsa.pairs == self.pairs, "it is of a run with other parameters or pairs");
        Ok(spsa)
    }

    /// Plays each opening with both colours, and returns the first side's wins less its losses.
    fn play(&self, sides: [Vec<i32>; 2], openings: Vec<Game>, interrupt: &Receiver<()>) -> Result<i32> {
        let entrant = |values: Vec<i32>| Entrant {
            command: self.engine.display().to_string(),
            options: self.names.iter().cloned().zip(values.iter().map(i32::to_string)).collect(),
            ..Entrant::default()
        };
        let games = 2 * openings.len();
        let conditions = Conditions {
            entrants: sides.map(entrant),
            control: self.nodes.map_or_else(|| Control::Clock(self.tc.clone()), Control::Nodes),
            openings,
            has_book_openings: false,
            adjudication: Adjudication { win: Some(WON), draw: Some(DRAWN), ..Adjudication::default() },
            chess960: false,
            margin: Duration::from_millis(100),
            timeout: Duration::from_secs(60),
        };
        let mut runner = Runner::new(&conditions, None, None, interrupt.clone())?;
        runner.run(games, rayon::current_num_threads(), |_, _| {})?;
        ensure!(runner.standings.games() == games, "interrupted; the same command resumes");
        let [losses, _, wins] = runner.standings.results;
        Ok(wins as i32 - losses as i32)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let cannot_use = |path: &PathBuf| format!("cannot use {}", path.display());
    let mut spsa =
        if has_contents(&args.state) { args.resume().with_context(|| cannot_use(&args.state))? } else { args.start()? };
    let mut book = openings::read(&args.openings, None).with_context(|| cannot_use(&args.openings))?;
    openings::shuffle(&mut book, 0);
    let interrupt = interrupt::channel(Again::IsIgnored)?;
    let bar = crate::progress_bar(spsa.pairs as u64, "pairs of games");
    while spsa.pairs_played < spsa.pairs {
        bar.set_position(spsa.pairs_played as u64);
        let pairs = (PAIRS_PER_THREAD * rayon::current_num_threads()).min(spsa.pairs - spsa.pairs_played);
        let openings = book.iter().cycle().skip(spsa.pairs_played).take(pairs).cloned().collect();
        spsa.step(pairs, |sides| args.play(sides, openings, &interrupt))?;
        write_atomically(&args.state, &serde_json::to_vec_pretty(&spsa)?).with_context(|| cannot_use(&args.state))?;
    }
    bar.finish_and_clear();
    spsa.parameters
        .iter()
        .try_for_each(|parameter| writeln!(stdout(), "{} = {:.1}", parameter.name, parameter.value))?;

    let Some(path) = &args.write else { return Ok(()) };
    let rewrite =
        || anyhow::Ok(write_atomically(path, spsa.written_into(&std::fs::read_to_string(path)?)?.as_bytes())?);
    rewrite().with_context(|| cannot_use(path))
}
