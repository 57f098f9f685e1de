// Finds the cheapest routes over a made-up map, and reports on them. It spends its time in
// generic code: iterators, a heap, maps, sorting and strings. No hash depends on a random seed.
use std::cmp::Reverse;
use std::collections::hash_map::DefaultHasher;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::fmt::Write;
use std::hash::BuildHasherDefault;

const SIDE: usize = 90;

#[derive(Clone, Copy)]
struct Road {
    to: usize,
    cost: u32,
}

fn roads() -> Vec<Vec<Road>> {
    let mut seed = 1u64;
    let mut cost = move || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        1 + (seed >> 58) as u32
    };
    (0..SIDE * SIDE)
        .map(|town| {
            let (x, y) = (town % SIDE, town / SIDE);
            [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))]
                .iter()
                .filter(|&&(x, y)| x < SIDE && y < SIDE)
                .map(|&(x, y)| Road { to: y * SIDE + x, cost: cost() })
                .collect()
        })
        .collect()
}

fn cheapest(roads: &[Vec<Road>], from: usize) -> Vec<Option<u32>> {
    let mut best = vec![None; roads.len()];
    let mut open = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((cost, town))) = open.pop() {
        if best[town].is_none() {
            best[town] = Some(cost);
            open.extend(roads[town].iter().filter(|r| best[r.to].is_none()).map(|r| Reverse((cost + r.cost, r.to))));
        }
    }
    best
}

fn main() {
    let roads = roads();
    let mut bands: BTreeMap<u32, usize> = BTreeMap::new();
    let mut digits: HashMap<String, u32, BuildHasherDefault<DefaultHasher>> = HashMap::default();
    for from in (0..roads.len()).step_by(1500) {
        let mut costs: Vec<u32> = cheapest(&roads, from).into_iter().flatten().collect();
        costs.sort_unstable();
        costs.dedup();
        let widest = costs.windows(2).map(|pair| pair[1] - pair[0]).max();
        let mut text = String::new();
        for cost in &costs {
            *bands.entry(cost / 16).or_default() += 1;
            write!(text, "{cost} ").unwrap();
        }
        for word in text.split(' ') {
            *digits.entry(word.chars().rev().take(2).collect()).or_default() += word.parse().unwrap_or(0);
        }
        println!("from {from}: {} costs, widest gap {widest:?}", costs.len());
    }
    let mut ranked: Vec<_> = digits.into_iter().collect();
    ranked.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    println!("{:?}", &ranked[..3]);
    println!("{}", bands.iter().map(|(band, n)| *band as usize * n).sum::<usize>());
}
