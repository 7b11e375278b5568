// The radius of gyration, as a command: rg-rust INPUT OUTPUT
use std::{env, fs, hint::black_box, process, time::UNIX_EPOCH};

fn now() -> u64 {
    UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64
}

fn main() {
    let paths: Vec<_> = env::args_os().collect();
    let bytes = fs::read(&paths[1]).unwrap();
    let mut words = bytes.chunks(8).map(|word| u64::from_ne_bytes(word.try_into().unwrap()));
    let mut next = || -> Vec<f64> {
        let rank = words.nth(1).unwrap() as usize;
        let count: u64 = words.by_ref().take(rank).product();
        words.by_ref().take(count as usize).map(f64::from_bits).collect()
    };
    let (xyz, masses) = (next(), next());
    if masses.is_empty() || xyz.len() != 3 * masses.len() {
        process::exit(65);
    }

    let before = now();
    let (xyz, masses) = black_box((xyz, masses)); // keeps the optimiser from moving work past the readings
    let total: f64 = masses.iter().sum();
    let heaviest = (0..masses.len()).max_by(|&a, &b| masses[a].total_cmp(&masses[b])).unwrap();
    let mean = |of: &dyn Fn(usize) -> f64| masses.iter().enumerate().map(|(i, m)| m / total * of(i)).sum::<f64>();
    let variances = (0..3).map(|axis| {
        let offset = |i: usize| xyz[3 * i + axis] - xyz[3 * heaviest + axis];
        let centre = mean(&offset);
        mean(&|i| (offset(i) - centre).powi(2))
    });
    let answer = black_box(variances.sum::<f64>().sqrt());
    let after = now();

    fs::write(&paths[2], [1, 0, answer.to_bits(), before, after].map(u64::to_ne_bytes).concat()).unwrap();
}
