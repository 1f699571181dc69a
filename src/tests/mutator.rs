//! Seeded damage to valid inputs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::foundation::math::mix;

/// Numbers at the edges of binary fields, and pieces of JSON that parsers trip on.
const WORDS: [u32; 10] = [0, 1, 2, 0xff, 0x7fff, 0xffff, 0x1_0000, 0x7f80_0000, 0x7fff_ffff, 0xffff_ffff];
const TOKENS: [&str; 22] = [
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\"",
    "'",
    "//",
    "/*",
    "\n",
    "\\u",
    "\\ud800",
    "é",
    "null",
    "-",
    ".",
    "0x",
    "1e308",
    "-0",
    "99999999999999999999",
    "=",
];

pub(crate) struct Mutator(u32);

impl Mutator {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        mix(self.0) as usize % end.max(1)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// `bytes` with a few changes, of which half fall near an end, where headers are.
    pub fn damage(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        for _ in 0..=self.below(3) {
            let near = self.below(bytes.len().min(400));
            let anywhere = self.below(bytes.len());
            let at = *self.pick(&[near, bytes.len() - near, anywhere, anywhere]);
            let until = |length: usize| at..bytes.len().min(at + length);
            let (range, new) = match self.below(12) {
                0..=2 => (until(1), vec![self.below(256) as u8]),
                3 => (until(1), vec![b'0' + self.below(10) as u8]),
                4 => (until(2), self.pick(&WORDS).to_le_bytes()[..2].into()),
                5 => (until(4), self.pick(&WORDS).to_le_bytes().into()),
                6 => (until(4), self.pick(&WORDS).to_be_bytes().into()),
                7 | 8 => (until(self.below(3)), self.pick(&TOKENS).as_bytes().into()),
                9 => (until(self.below(20)), Vec::new()),
                10 => (until(0), bytes[anywhere..].iter().take(self.below(40)).copied().collect()),
                _ => (at..bytes.len(), Vec::new()),
            };
            bytes.splice(range, new);
        }
        bytes
    }
}

/// Runs `target` on `cases` seeds. `RIDGELINE_FUZZ=N` runs N times as many, and `RIDGELINE_FUZZ_SEED` other ones.
pub(crate) fn fuzz(cases: u32, mut target: impl FnMut(&mut Mutator)) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse::<u32>().expect(name));
    let first = setting("RIDGELINE_FUZZ_SEED", 0);
    for seed in first..first + cases * setting("RIDGELINE_FUZZ", 1) {
        let outcome = catch_unwind(AssertUnwindSafe(|| target(&mut Mutator(mix(seed)))));
        assert!(outcome.is_ok(), "RIDGELINE_FUZZ_SEED={seed} starts with this case");
    }
}
