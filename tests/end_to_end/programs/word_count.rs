// Hash maps, options and enums with unused payloads, threads and a panic.
use std::collections::{BTreeMap, HashMap};

#[derive(Debug, Clone, PartialEq)]
enum Token {
    Space,
    Digit(u8),
    Word(String, Option<u64>),
}

fn token(n: u64) -> Token {
    match n % 3 {
        0 => Token::Space,
        1 => Token::Digit((n % 10) as u8),
        _ => Token::Word(format!("w{}", n % 7), (n % 2 == 0).then_some(n % 4)),
    }
}

fn main() {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || (0..2000).for_each(|n| sender.send(token(n)).unwrap()));
    let mut tokens: Vec<Token> = receiver.iter().collect();
    tokens.dedup();
    let mut counts = HashMap::new();
    for token in tokens {
        *counts.entry(format!("{token:?}")).or_insert(0) += 1;
    }
    println!("{:?}", counts.into_iter().collect::<BTreeMap<_, _>>());
    println!("{}", std::panic::catch_unwind(|| panic!("caught")).is_err());
}
