//! How far each peak of a grid stands above the highest pass that leads to a higher one.

/// Places in the grid.
#[derive(Debug, PartialEq)]
pub(super) struct Peak {
    pub top: usize,
    /// The highest peak has none.
    pub pass: Option<usize>,
}

/// The places beside one, in a grid of some columns.
pub(super) fn neighbours(index: usize, columns: usize, count: usize) -> impl Iterator<Item = usize> {
    let (column, row) = (index % columns, index / columns);
    let rows = row.saturating_sub(1)..(row + 2).min(count / columns);
    let block = rows
        .flat_map(move |row| (column.saturating_sub(1)..(column + 2).min(columns)).map(move |it| row * columns + it));
    block.filter(move |&other| other != index)
}

/// Drains the sea from over the land. Each island is known by its top, and where two meet, the lower one has its pass.
pub(super) fn peaks(heights: &[f32], columns: usize) -> Vec<Peak> {
    const DROWNED: usize = usize::MAX;
    let mut order: Vec<usize> = (0..heights.len()).collect();
    order.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
    let (mut toward_top, mut peaks) = (vec![DROWNED; heights.len()], Vec::new());
    for &index in &order {
        toward_top[index] = index;
        let mut own = None;
        for mut top in neighbours(index, columns, heights.len()) {
            if toward_top[top] == DROWNED {
                continue;
            }
            while toward_top[top] != top {
                toward_top[top] = toward_top[toward_top[top]];
                top = toward_top[top];
            }
            let other = *own.get_or_insert(top);
            let [higher, lower] = if heights[top] > heights[other] { [top, other] } else { [other, top] };
            if lower != higher {
                peaks.push(Peak { top: lower, pass: Some(index) });
            }
            (toward_top[lower], toward_top[index], own) = (higher, higher, Some(higher));
        }
    }
    peaks.extend(order.first().map(|&top| Peak { top, pass: None }));
    peaks
}
