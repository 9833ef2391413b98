//! Python's optional arguments, for the library's builders.

/// Calls a builder's method if there is an argument for it.
pub trait With: Sized {
    fn with<T>(self, argument: Option<T>, method: impl FnOnce(Self, T) -> Self) -> Self {
        match argument {
            Some(argument) => method(self, argument),
            None => self,
        }
    }
}

impl<B> With for B {}
