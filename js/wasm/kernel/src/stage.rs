//! The buffers through which a call's arguments come in and its results go out.
//!
//! wasm-bindgen's own way with a slice or a `Result` allocates on every call. Here JavaScript copies into buffers that
//! are kept from call to call, and a call returns a plain `bool`. No caller ever holds a view of this memory, so none
//! goes stale when it grows.

use std::iter::Zip;
use std::slice::{Iter, IterMut};

use bytemuck::Pod;
use groundline::Error;
use wasm_bindgen::prelude::*;

const SLOTS: usize = 32;
/// The length of an argument that was left out.
const ABSENT: u32 = u32::MAX;

/// The message for JavaScript's `Error`.
pub struct Refusal(pub String);

pub type Outcome<T = ()> = Result<T, Refusal>;

impl From<Error> for Refusal {
    #[cold]
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

impl From<&str> for Refusal {
    fn from(message: &str) -> Self {
        Self(message.to_owned())
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Stage {
    buffers: [Vec<u32>; SLOTS],
    /// In bytes. JavaScript writes them.
    lengths: [u32; SLOTS],
    refusal: String,
}

#[wasm_bindgen]
impl Stage {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The address of the table of lengths.
    pub fn lengths(&mut self) -> *mut u32 {
        self.lengths.as_mut_ptr()
    }

    /// Gives a slot a new buffer, and returns its address; null if there is too little memory.
    pub fn resize(&mut self, slot: usize, words: usize) -> *mut u32 {
        let buffer = &mut self.buffers[slot];
        *buffer = Vec::new();
        if buffer.try_reserve_exact(words).is_err() {
            return std::ptr::null_mut();
        }
        buffer.resize(words, 0);
        buffer.as_mut_ptr()
    }

    /// Why the last call failed.
    pub fn refusal(&mut self) -> String {
        std::mem::take(&mut self.refusal)
    }
}

impl Stage {
    /// Runs a call on the staged arguments, and keeps the reason if it fails.
    pub fn run<T>(&mut self, call: impl FnOnce(&mut Arguments) -> Outcome<T>) -> Option<T> {
        let outcome = call(&mut Arguments(self.buffers.iter_mut().zip(&self.lengths)));
        outcome.map_err(|Refusal(message)| self.refusal = message).ok()
    }
}

/// A call's arguments, in the order in which they were staged.
pub struct Arguments<'a>(Zip<IterMut<'a, Vec<u32>>, Iter<'a, u32>>);

impl<'a> Arguments<'a> {
    #[inline(never)]
    fn bytes(&mut self) -> Option<&'a mut [u8]> {
        let (buffer, &length) = self.0.next().filter(|&(_, &length)| length != ABSENT)?;
        Some(&mut bytemuck::cast_slice_mut(buffer)[..length as usize])
    }

    pub fn output<T: Pod>(&mut self) -> Option<&'a mut [T]> {
        self.bytes().map(bytemuck::cast_slice_mut)
    }

    pub fn input<T: Pod>(&mut self) -> Option<&'a [T]> {
        self.output().map(|values| &*values)
    }

    /// A column that is never left out.
    pub fn column<T: Pod>(&mut self) -> &'a mut [T] {
        self.output().unwrap_or_default()
    }

    pub fn value<T: Pod>(&mut self) -> Option<T> {
        self.input()?.first().copied()
    }

    /// A value that is never left out.
    pub fn given<T: Pod>(&mut self) -> T {
        self.value().unwrap_or_else(T::zeroed)
    }

    pub fn flag(&mut self) -> Option<bool> {
        self.value::<u32>().map(|flag| flag != 0)
    }

    /// One of `choices`, by its place among them.
    pub fn choice<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        self.value::<u32>().map(|place| choices[place as usize])
    }
}

/// Calls a builder's method if its argument was given.
pub trait With: Sized {
    #[inline(always)]
    fn with<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<T> With for T {}
