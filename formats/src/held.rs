//! Files in memory that stand in for the disk, as in a browser.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub(crate) struct HeldFiles(Arc<BTreeMap<PathBuf, Vec<u8>>>);

impl HeldFiles {
    pub fn new(files: impl Iterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self(Arc::new(files.map(|(path, bytes)| (plain(&path), bytes)).collect()))
    }

    pub fn get(&self, path: &Path) -> io::Result<&[u8]> {
        let missing = || io::Error::new(ErrorKind::NotFound, "it is not among the files that were given");
        self.0.get(&plain(path)).map(Vec::as_slice).ok_or_else(missing)
    }
}

fn plain(path: &Path) -> PathBuf {
    path.components().filter(|&part| part != Component::CurDir).collect()
}

impl fmt::Debug for HeldFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.keys()).finish()
    }
}
