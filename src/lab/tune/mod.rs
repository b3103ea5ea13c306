//! `passant-lab tune`: tunes the search's parameters by games.

mod spsa;

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use passant::TimeControl;
use passant::lab::interrupt::{self, Again};
use passant::lab::matches::{Adjudication, Conditions, Control, Entrant, Seats, Streak, openings, seat};
use passant::lab::storage::{has_contents, write_atomically};

use self::spsa::{Parameter, Spsa, Trial};

/// Games end early, since moves in a position that is nearly won or dead level say little for their time.
const WON: Streak = Streak { centipawns: 250, moves: 2, from_move: 1 };
const DRAWN: Streak = Streak { centipawns: 12, moves: 3, from_move: 18 };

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

    fn conditions(&self) -> Result<Conditions> {
        let mut openings = openings::read(&self.openings, None).with_context(|| cannot_use(&self.openings))?;
        openings::shuffle(&mut openings, 0);
        let entrant = Entrant { command: self.engine.display().to_string(), ..Entrant::default() };
        Ok(Conditions {
            entrants: [entrant.clone(), entrant],
            control: self.nodes.map_or_else(|| Control::Clock(self.tc.clone()), Control::Nodes),
            openings,
            has_book_openings: false,
            adjudication: Adjudication { win: Some(WON), draw: Some(DRAWN), ..Adjudication::default() },
            chess960: false,
            margin: Duration::from_millis(100),
            timeout: Duration::from_secs(60),
        })
    }

    /// Plays one opening with both colours, and returns the first engine's wins less its losses.
    fn play(&self, seats: &mut Seats<'_>, trial: &Trial) -> Result<i32> {
        for (seat, values) in trial.sides.iter().enumerate() {
            seats.set_options(seat, self.names.iter().cloned().zip(values.iter().map(i32::to_string)).collect());
        }
        let mut lead = 0;
        for number in [2 * trial.number, 2 * trial.number + 1] {
            let finished = seats.play(number)?.context("interrupted; the same command resumes")?.finished;
            ensure!(!finished.has_misconduct(), "{}", finished.reason);
            lead += finished.winner.map_or(0, |winner| [1, -1][seat(number, winner)]);
        }
        Ok(lead)
    }

    /// Plays the pairs that are left on all threads. None waits for another, and each pair is learnt from at once.
    fn tune(&self, spsa: Spsa) -> Result<Spsa> {
        let (conditions, interrupt) = (self.conditions()?, interrupt::channel(Again::IsIgnored)?);
        let bar = crate::progress_bar(spsa.pairs as u64, "pairs of games");
        let (next, spsa) = (AtomicUsize::new(spsa.pairs_played), Mutex::new(spsa));
        let lock = || spsa.lock().unwrap_or_else(PoisonError::into_inner);
        let serve = |seats: &mut Seats<'_>| {
            while let number = next.fetch_add(1, Relaxed)
                && number < self.pairs
            {
                let trial = lock().trial(number);
                let lead = self.play(seats, &trial)?;
                let mut spsa = lock();
                spsa.learn(&trial, lead);
                write_atomically(&self.state, &serde_json::to_vec_pretty(&*spsa)?)
                    .with_context(|| cannot_use(&self.state))?;
                bar.set_position(spsa.pairs_played as u64);
            }
            Ok(())
        };
        let results = rayon::broadcast(|_| {
            let mut seats = Seats::new(&conditions, Default::default(), interrupt.clone());
            let result: Result<()> = serve(&mut seats);
            // One thread's error ends the run for all.
            next.fetch_max(self.pairs, Relaxed);
            seats.quit();
            result
        });
        bar.finish_and_clear();
        results.into_iter().collect::<Result<()>>()?;
        Ok(spsa.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use {}", path.display())
}

pub fn run(args: &Args) -> Result<()> {
    let spsa =
        if has_contents(&args.state) { args.resume().with_context(|| cannot_use(&args.state))? } else { args.start()? };
    let spsa = args.tune(spsa)?;
    spsa.parameters
        .iter()
        .try_for_each(|parameter| writeln!(stdout(), "{} = {:.1}", parameter.name, parameter.value))?;

    let Some(path) = &args.write else { return Ok(()) };
    let rewrite =
        || anyhow::Ok(write_atomically(path, spsa.written_into(&std::fs::read_to_string(path)?)?.as_bytes())?);
    rewrite().with_context(|| cannot_use(path))
}
