//! The engine as a program sees it: commands go in, and typed events come out.

pub(crate) mod analyst;
pub(crate) mod bench;
pub(crate) mod book;
mod contempt;
mod core;
mod events;
mod hash;
mod instruction_set;
mod jobs;
pub(crate) mod nnue;
mod opening;
mod reporter;
mod request;
mod resources;
mod saver;
pub(crate) mod score;
pub(crate) mod search;
mod settings;
mod shared_table;
pub(crate) mod skill;
mod strength;
pub(crate) mod tablebase;
#[cfg(test)]
mod tests;
mod thinking;
pub(crate) mod time;
pub(crate) mod uci;

use std::io;
use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, unbounded};

pub(crate) use self::contempt::MAX_CONTEMPT;
pub(crate) use self::core::{Core, DEFAULT_MOVE_OVERHEAD};
pub use self::events::{Event, Line, Statistics};
pub(crate) use self::instruction_set::instruction_sets;
use self::jobs::Jobs;
pub(crate) use self::opening::DEFAULT_BOOK_DEPTH;
pub use self::request::{Limits, Opponent, Setting};
pub(crate) use self::resources::{DEFAULT_HASH_MEGABYTES, MAX_HASH_MEGABYTES, MAX_THREADS};
pub(crate) use self::search::{DEFAULT_OPTIMISM, MAX_OPTIMISM};
use crate::chess::rules::Game;
use crate::engine::search::Signals;

type Command = Box<dyn FnOnce(&mut Core) + Send>;
type Sink = Arc<dyn Fn(Event) + Send + Sync>;

/// A chess engine on threads of its own. No method waits for it: commands are carried out in order, except that
/// [`stop`](Self::stop), [`ponder_hit`](Self::ponder_hit), [`ping`](Self::ping) and [`Setting::SaveHash`] act during a
/// search.
///
/// ```
/// use passant::{Engine, Event, Game, Limits};
///
/// let (mut engine, events) = Engine::new()?;
/// engine.go(Game::from_fen("7k/8/6K1/8/8/8/8/R7 w - -")?, Limits::depth(4));
/// let best = events.iter().find_map(|event| match event {
///     Event::BestMove { best, .. } => best,
///     _ => None,
/// });
/// assert_eq!(best.as_deref(), Some("a1a8"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    /// The engine's thread and the way to it. Taken only on drop.
    thread: Option<(Sender<Command>, JoinHandle<()>)>,
    sink: Sink,
    jobs: Jobs,
    /// Takes the settings that act during the latest search.
    early: Option<Sender<Setting>>,
}

impl Engine {
    /// Starts an engine with one search thread and 16 MB of hash. Fails only if the system refuses it those.
    pub fn new() -> io::Result<(Self, Receiver<Event>)> {
        let (sender, events) = unbounded();
        Ok((Self::with_sink(move |event| drop(sender.send(event)))?, events))
    }

    pub(crate) fn with_sink(sink: impl Fn(Event) + Send + Sync + 'static) -> io::Result<Self> {
        let sink: Sink = Arc::new(sink);
        let (core, (commands, inbox)) = (Core::new(Arc::clone(&sink))?, unbounded::<Command>());
        let serve = move || serve(core, &inbox);
        let thread = std::thread::Builder::new().name("engine".into()).spawn(serve)?;
        Ok(Self { thread: Some((commands, thread)), sink, jobs: Jobs::default(), early: None })
    }

    /// Runs `command` on the engine's thread, after all that was asked before.
    pub(crate) fn in_turn(&self, command: impl FnOnce(&mut Core) + Send + 'static) {
        if let Some((commands, _)) = &self.thread {
            // The thread outlives this handle, so the channel is open.
            let _ = commands.send(Box::new(command));
        }
    }

    /// Like `in_turn`, for work that `stop` can cut short. The event that it returns is sent last.
    pub(crate) fn start_job(
        &mut self,
        limits: &Limits,
        work: impl FnOnce(&mut Core, &Signals) -> Option<Event> + Send + 'static,
    ) {
        let job = self.jobs.add(limits);
        self.in_turn(move |core| {
            let answer = work(core, &job.signals);
            // Done before the answer, so that a ping which follows it waits for the commands in between.
            job.finish();
            answer.into_iter().for_each(|event| core.emit(event));
        });
    }

    /// Changes a setting. A value that cannot be had gets an [`Event::Refusal`], and the old one stays. A tablebase
    /// path is always taken, and an [`Event::Notice`] says what was found there.
    pub fn set(&self, setting: Setting) {
        if let Some(early) = &self.early
            && saver::concerns_saver(&setting)
            && self.jobs.is_busy()
        {
            // The search may have just ended, and then the setting has its turn at once.
            let _ = early.send(setting.clone());
        }
        self.in_turn(move |core| core.apply(setting));
    }

    /// Forgets earlier searches and the game's clock.
    pub fn new_game(&self) {
        self.in_turn(Core::new_game);
    }

    /// Searches the last position of `game`. Exactly one [`Event::BestMove`] follows. An earlier search that would
    /// never end by itself is stopped.
    pub fn go(&mut self, game: Game, limits: Limits) {
        let (sender, early) = unbounded();
        self.start_job(&limits.clone(), move |core, signals| Some(core.think(&game, &limits, signals, early)));
        self.early = Some(sender);
    }

    /// Ends every search that has been asked for, started or not.
    pub fn stop(&self) {
        self.jobs.stop_all();
    }

    /// The move pondered on was played: the search goes on, now on our clock.
    pub fn ponder_hit(&self) {
        self.jobs.ponder_hit();
    }

    /// Asks for an [`Event::Ready`]: at once during a search, and otherwise when all earlier commands are done.
    pub fn ping(&self) {
        if self.jobs.is_busy() {
            (self.sink)(Event::Ready);
        } else {
            self.in_turn(|core| core.emit(Event::Ready));
        }
    }

    /// Waits for all commands to be carried out. Searches that would never end by themselves are stopped.
    pub fn finish(self) {
        self.wait_unless(&crossbeam_channel::never());
    }

    /// Like `finish`, but gives up when `abandoned` is closed.
    pub(crate) fn wait_unless(self, abandoned: &Receiver<()>) {
        self.jobs.stop_unbounded();
        let (reached, done) = unbounded::<()>();
        self.in_turn(move |_| drop(reached));
        crossbeam_channel::select! {
            recv(done) -> _ => {}
            recv(abandoned) -> _ => {}
        }
    }
}

/// Carries out the commands on one of the search's own threads, so that no move waits for another thread to wake.
fn serve(mut core: Core, inbox: &Receiver<Command>) {
    let until_new_pool = |core: &mut Core| {
        inbox.iter().any(|command| {
            command(core);
            !core.pool.has_this_thread()
        })
    };
    while core.pool.hosts().install(|| until_new_pool(&mut core)) {}
}

/// Stops any search and waits for the engine's threads.
impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
        if let Some((commands, thread)) = self.thread.take() {
            drop(commands);
            let _ = thread.join();
        }
    }
}
