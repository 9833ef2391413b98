//! One pass over a kind of query: its back end, its threads and its hash.

use groundline::{Backend, Summary};

use crate::common::random::Random;

/// Lanes, and their `split_at`.
pub type Splittable<T> = (T, fn(T, usize) -> (T, T));

pub struct Run {
    pub backend: Backend,
    pub random: Random,
    threads: usize,
    hash: u64,
}

impl Run {
    /// Builds and `par_` queries get a pool of `threads`; [`share`](Self::share) starts its own.
    pub fn hash_of(kind: fn(&mut Self), backend: Backend, threads: usize) -> u64 {
        let mut run = Self { backend, random: Random::new(7), threads, hash: 0xcbf2_9ce4_8422_2325 };
        #[cfg(all(feature = "rayon", not(target_family = "wasm")))]
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| kind(&mut run));
        #[cfg(not(all(feature = "rayon", not(target_family = "wasm"))))]
        kind(&mut run);
        run.hash
    }

    /// Each step can be undone, so no change to one word leaves the hash as it was.
    pub fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        for word in words {
            self.hash = (self.hash ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        }
    }

    pub fn floats<'a>(&mut self, floats: impl IntoIterator<Item = &'a f32>) {
        self.words(floats.into_iter().map(|value| value.to_bits()));
    }

    /// Cuts a batch of `len` lanes into a part for each thread, and answers each on its own.
    pub fn share<I: Send, O: Send>(
        &self,
        len: usize,
        (inputs, split_inputs): Splittable<I>,
        (outputs, split_outputs): Splittable<O>,
        call: impl Fn(I, O) -> Summary + Sync,
    ) -> Summary {
        if self.threads == 1 {
            return call(inputs, outputs);
        }
        std::thread::scope(|scope| {
            let (mut rest, mut parts, call) = ((inputs, outputs), Vec::new(), &call);
            for _ in 1..self.threads {
                let inputs = split_inputs(rest.0, len / self.threads);
                let outputs = split_outputs(rest.1, len / self.threads);
                parts.push(scope.spawn(move || call(inputs.0, outputs.0)));
                rest = (inputs.1, outputs.1);
            }
            call(rest.0, rest.1) + parts.into_iter().map(|part| part.join().unwrap()).sum()
        })
    }

    /// Random lanes, with an awkward value in one of forty places.
    pub fn lanes<const N: usize>(&mut self, len: usize, low: f32, high: f32) -> [Vec<f32>; N] {
        let random = &mut self.random;
        let mut value = |_| if random.one_in(40) { random.awkward() } else { random.between(low, high) };
        [(); N].map(|()| (0..len).map(&mut value).collect())
    }

    pub fn point(&mut self, low: f32, high: f32) -> [f32; 3] {
        [(); 3].map(|()| self.random.between(low, high))
    }
}

pub fn lend<const N: usize>(lanes: &[Vec<f32>; N]) -> [&[f32]; N] {
    lanes.each_ref().map(Vec::as_slice)
}

pub fn lend_mut<const N: usize>(lanes: &mut [Vec<f32>; N]) -> [&mut [f32]; N] {
    lanes.each_mut().map(Vec::as_mut_slice)
}
