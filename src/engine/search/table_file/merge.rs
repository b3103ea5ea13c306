//! Two tables of any sizes as one of the larger size, cluster by cluster, so that neither needs a copy in memory.

use std::collections::VecDeque;
use std::io;

use crate::engine::score::{Bound, Depth};
use crate::engine::search::table::{Entry, Snapshot};

/// A table's clusters in order, and how many there are.
pub struct Clusters<'a>(pub u64, pub &'a mut dyn Iterator<Item = io::Result<Snapshot>>);

/// Age does not count: a file is there to keep old work.
fn worth(data: u64) -> Option<(Depth, bool)> {
    let entry = Entry::unpack(data);
    (data != 0).then_some((entry.depth, entry.bound == Some(Bound::Exact)))
}

fn holds(cluster: &Snapshot, key: u16) -> bool {
    cluster.0.iter().any(|&(found, data)| found == key && data != 0)
}

/// An entry takes the place of its own position, or else of the shallowest, if it is deeper.
fn admit(cluster: &mut Snapshot, key: u16, data: u64) {
    let way = cluster.0.iter_mut().min_by_key(|(found, old)| (*found != key || *old == 0, worth(*old)));
    if let Some(way) = way.filter(|(_, old)| worth(data) > worth(*old)) {
        *way = (key, data);
    }
}

/// Passes each cluster of the merged table to `emit`. Of two entries that are worth the same, the larger table's stays,
/// or at equal sizes that of `first`.
pub fn merge<'a>(
    first: Clusters<'a>,
    second: Clusters<'a>,
    mut emit: impl FnMut(Snapshot) -> io::Result<()>,
) -> io::Result<()> {
    let (Clusters(fine_count, fine), Clusters(coarse_count, coarse)) =
        if first.0 >= second.0 { (first, second) } else { (second, first) };
    let (fine_count, coarse_count) = (u128::from(fine_count), u128::from(coarse_count));
    // The fine clusters, from `start` on, that the keys of one coarse cluster could choose.
    let (mut window, mut start) = (VecDeque::new(), 0);
    for (index, cluster) in (0..coarse_count).zip(coarse) {
        let targets = index * fine_count / coarse_count..((index + 1) * fine_count).div_ceil(coarse_count);
        window.drain(..(targets.start - start) as usize).try_for_each(&mut emit)?;
        start = targets.start;
        for next in fine.take((targets.end - start) as usize - window.len()) {
            window.push_back(next?);
        }
        for (key, data) in cluster?.0.into_iter().filter(|&(_, data)| data != 0) {
            // An entry that came from the larger table goes back to its own place, and crowds out no neighbour's.
            let has_place = window.iter().any(|cluster| holds(cluster, key));
            let places = window.iter_mut().filter(|cluster| !has_place || holds(cluster, key));
            places.for_each(|cluster| admit(cluster, key, data));
        }
    }
    window.into_iter().map(Ok).chain(fine).try_for_each(|cluster| emit(cluster?))
}
