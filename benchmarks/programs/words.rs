// Collections, iterators and formatting from Rust's standard library.
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};

fn main() {
    let text = "the 3 quick foxes saw 14 lazy dogs and the dogs saw 159 foxes";
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut numbers = BinaryHeap::new();
    for word in text.split_whitespace() {
        match word.parse::<i64>() {
            Ok(number) => numbers.push(number),
            Err(_) => *counts.entry(word.to_uppercase()).or_default() += 1,
        }
    }
    let mut sorted: BTreeMap<_, _> = counts.into_iter().collect();
    sorted.remove("THE");
    let mut queue: VecDeque<_> = sorted.iter().map(|(word, n)| format!("{word}={n}")).collect();
    queue.make_contiguous().sort_by_key(|entry| entry.len());
    println!("{queue:?} {:?}", numbers.into_sorted_vec());
}
