//! The client's settings, with its key bindings. What is explained must read back the same.

#![no_main]

use parlor_client::settings::explain;

fn seeds() -> Vec<Vec<u8>> {
    let (all, _) = explain("");
    let odd = "\u{feff}NAME : “Zoë” # mine\r\n";
    let lines = all.lines().chain([odd, &all]);
    lines.map(Vec::from).collect()
}

fn run(input: &[u8]) {
    let (explained, _) = explain(&String::from_utf8_lossy(input));
    assert_eq!(explain(&explained).0, explained);
}

parlor_fuzz::target!();
