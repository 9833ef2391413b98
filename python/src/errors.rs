//! The library's errors as Python exceptions, in the caller's terms.

use std::{io, mem};

use groundline::Error;
use groundline::io::{FileErrorKind, OptionName};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::axes::Up;

/// `OSError`, or the subclass that fits, if the system refused a file; `MemoryError` if it refused memory.
/// Otherwise `ValueError`.
pub fn exception(mut error: Error, up: Up) -> PyErr {
    let message = match &mut error {
        Error::File(file) => {
            let message = with_python_option(file.to_string(), file.option());
            if let FileErrorKind::Io(kind) = file.kind() {
                return io::Error::new(kind, message).into();
            }
            message
        }
        Error::Height { column, row, .. } | Error::Level { column, row, .. } if up == Up::Z => {
            mem::swap(column, row);
            error.to_string()
        }
        Error::Vertex { position, .. } => {
            *position = up.to_caller(*position);
            error.to_string()
        }
        Error::Setting { requirement, .. } if requirement.contains("free memory") => {
            return PyMemoryError::new_err(error.to_string());
        }
        Error::Setting { value, .. } if up == Up::Z => {
            *value = with_z_up_order(value);
            with_z_up_names(&error.to_string())
        }
        _ => error.to_string(),
    };
    PyValueError::new_err(message)
}

/// Reorders a value that is a vector or a quaternion.
fn with_z_up_order(value: &str) -> String {
    let list =
        value.strip_prefix('[').and_then(|list| list.strip_suffix(']')).filter(|list| !list.contains('['));
    match &list.map_or(Vec::new(), |list| list.split(", ").collect())[..] {
        [x, y, z, w @ ..] => format!("[{}]", [&Up::Z.to_caller([*x, *y, *z]), w].concat().join(", ")),
        _ => value.to_owned(),
    }
}

/// Renames the axis in phrases such as "spacing x".
fn with_z_up_names(message: &str) -> String {
    let mut words: Vec<&str> = message.split(' ').collect();
    for at in 1..words.len() {
        if words[at - 1].ends_with("origin") || words[at - 1].ends_with("spacing") {
            let axis = ["x", "y", "z"].iter().position(|&axis| axis == words[at]);
            words[at] = axis.map_or(words[at], |axis| Up::Z.to_library(["x", "y", "z"])[axis]);
        }
    }
    words.join(" ")
}

/// Renames the option at the end of a file's error or note, where `load` has another name for it.
pub fn with_python_option(message: String, option: Option<OptionName>) -> String {
    match option {
        Some(OptionName::Up) => message.replace("(option: up)", "(option: file_up)"),
        Some(OptionName::MirrorZ) => message.replace("(option: mirror_z)", "(option: mirror)"),
        _ => message,
    }
}

/// The choice that a string names.
pub fn choose<T: Copy>(setting: &str, given: &Bound<'_, PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let name = given.extract::<&str>().ok();
    if let Some(&(_, choice)) = choices.iter().find(|choice| Some(choice.0) == name) {
        return Ok(choice);
    }
    let names: Vec<_> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
    Err(PyValueError::new_err(format!(
        "{setting} must be one of {}, not {}",
        names.join(", "),
        given.repr()?
    )))
}
