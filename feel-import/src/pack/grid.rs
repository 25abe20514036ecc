//! Finding a sheet's grid in the brightness of its columns and rows.

/// How far from its even place a line is looked for, as a share of a cell.
const SEARCH: f64 = 0.35;

/// How much of a cell a profile is smoothed over.
const SMOOTHING: f64 = 0.06;

/// The most cells that are detected along one side.
const MOST_CELLS: usize = 32;

/// The mean of `profile` within `radius` of each place.
fn smoothed(profile: &[u32], radius: usize) -> Vec<f64> {
    let mut sums = vec![0_u64];
    for level in profile {
        sums.push(sums[sums.len() - 1] + u64::from(*level));
    }
    let mean = |at: usize| {
        let (start, end) = (at.saturating_sub(radius), (at + radius + 1).min(profile.len()));
        (sums[end] - sums[start]) as f64 / (end - start) as f64
    };
    (0..profile.len()).map(mean).collect()
}

/// The edges of `cells` cells, the outer two included, and how many lines had no valley.
pub(super) fn cuts(profile: &[u32], cells: usize) -> (Vec<usize>, usize) {
    let pitch = profile.len() as f64 / cells as f64;
    let smooth = smoothed(profile, (pitch * SMOOTHING / 2.0) as usize);
    let (mut cuts, mut guessed) = (vec![0], 0);
    for line in 1..cells {
        let at = |share: f64| ((line as f64 + share) * pitch).round() as usize;
        let (start, end) = (at(-SEARCH), at(SEARCH).max(at(-SEARCH) + 1));
        // Smoothing can fill a gap that is narrow but quite empty.
        let is_open = profile[start..end].contains(&0);
        let lowest = smooth[start..end].iter().copied().fold(f64::MAX, f64::min);
        let highest = smooth[at(-1.0)..at(1.0)].iter().copied().fold(0.0, f64::max);
        let is_low =
            |at: usize| if is_open { profile[at] == 0 } else { smooth[at] <= lowest * 1.05 };
        let window = Vec::from_iter(start..end);
        let stretches =
            window.chunk_by(|a, b| is_low(*a) == is_low(*b)).filter(|run| is_low(run[0]));
        let valley =
            stretches.max_by_key(|run| run.len()).filter(|_| lowest <= 0.8 * highest || is_open);
        guessed += usize::from(valley.is_none());
        cuts.push(valley.map_or(at(0.0), |run| run[run.len() / 2]).max(cuts[line - 1]));
    }
    cuts.push(profile.len());
    (cuts, guessed)
}

/// The columns and rows, if the gaps make them plain.
pub(super) fn detect(profiles: &[Vec<u32>; 2]) -> Option<[usize; 2]> {
    let grid = [count_cells(&profiles[0]), count_cells(&profiles[1])];
    let [width, height] = [0, 1].map(|axis| profiles[axis].len() as f64 / grid[axis] as f64);
    // A lone row or column is a strip only if its cells come out a likely shape.
    let slack = if grid.contains(&1) { 2.1 } else { 4.0 };
    (grid != [1, 1] && width.max(height) <= slack * width.min(height)).then_some(grid)
}

/// Tries ever shallower valleys, since frames may touch, until the bands between them are even.
fn count_cells(profile: &[u32]) -> usize {
    let smooth = smoothed(profile, profile.len() / 400);
    let fit = |depth: f64| {
        let bands = bands(&smooth, depth);
        // Whole rows at the end may be empty.
        let counts = (bands.len()..=MOST_CELLS.min(bands.len() * 2)).filter(|_| bands.len() > 1);
        let misfits = counts.filter_map(|cells| {
            Some((cells, misfit(&bands, profile.len() as f64 / cells as f64)?))
        });
        misfits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(cells, _)| cells)
    };
    [0.0, 0.05, 0.15, 0.3, 0.5].into_iter().find_map(fit).unwrap_or(1)
}

/// How far the bands lie from the middles of even cells, if each fits its own.
fn misfit(bands: &[[f64; 2]], pitch: f64) -> Option<f64> {
    let error = |(cell, [start, end]): (usize, &[f64; 2])| {
        let error = ((start + end) / 2.0 / pitch - (cell as f64 + 0.5)).abs();
        (error <= SEARCH && end - start <= 1.45 * pitch).then_some(error)
    };
    bands.iter().enumerate().map(error).sum()
}

/// The stretches between valleys that sink to `depth` of the peaks on both sides.
fn bands(profile: &[f64], depth: f64) -> Vec<[f64; 2]> {
    let mut edges = vec![0];
    let (mut peak, mut valley) = (0.0, 0);
    for (at, level) in profile.iter().copied().enumerate() {
        let floor = profile[valley];
        if peak > 0.0 && level > 0.0 && floor <= depth * level.min(peak) {
            edges.push(valley);
            (peak, valley) = (level, at);
        } else if level > peak {
            (peak, valley) = (level, at);
        } else if level < floor {
            valley = at;
        }
    }
    edges.push(profile.len());
    let band = |edges: &[usize]| {
        let levels = &profile[edges[0]..edges[1]];
        let peak = levels.iter().copied().fold(0.0, f64::max);
        let is_body = |level: &f64| *level > peak * 0.1;
        let (start, end) =
            (levels.iter().position(is_body)?, levels.iter().rposition(is_body)? + 1);
        Some([start, end].map(|at| (edges[0] + at) as f64))
    };
    edges.windows(2).filter_map(band).collect()
}
