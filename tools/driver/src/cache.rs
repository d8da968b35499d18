//! A bounded store of earlier builds. It is only an aid, so whatever fails here counts as a miss.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::time::SystemTime;
use std::{env, io};

use blake3::Hash;

/// Each file is named after its key, and starts with the hash of the rest.
pub struct Cache {
    folder: PathBuf,
    /// In bytes.
    capacity: u64,
}

impl Cache {
    pub fn of_user() -> Option<Self> {
        let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        let home = named.or_else(|| Some(env::home_dir()?.join(".cache")))?;
        Some(Self { folder: home.join("belfry/builds"), capacity: 256 << 20 })
    }

    pub(crate) fn get(&self, key: Hash) -> Option<Vec<u8>> {
        let path = self.path(key);
        let mut bytes = fs::read(&path).ok()?;
        let (&hash, contents) = bytes.split_first_chunk()?;
        if blake3::hash(contents) != hash {
            return None;
        }
        _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        bytes.drain(..hash.len());
        Some(bytes)
    }

    pub(crate) fn put(&self, key: Hash, contents: &[u8]) {
        let bytes = [blake3::hash(contents).as_bytes(), contents].concat();
        _ = DirBuilder::new().recursive(true).mode(0o700).create(&self.folder);
        _ = belfry_emit::write(&self.path(key), &bytes);
        _ = self.trim();
    }

    /// Removes the entries that were used longest ago, until the rest fit.
    fn trim(&self) -> io::Result<()> {
        let entries = fs::read_dir(&self.folder)?.filter_map(|entry| {
            let entry = entry.ok()?;
            Hash::from_hex(entry.file_name().as_encoded_bytes()).ok()?;
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort();
        let mut total = 0;
        for (_, size, path) in entries.into_iter().rev() {
            total += size;
            if total > self.capacity {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn path(&self, key: Hash) -> PathBuf {
        self.folder.join(key.to_hex().as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_used_longest_ago_goes_first_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().to_owned(), capacity: 2500 };
        let [a, b, c] = [b"a", b"b", b"c"].map(|name| blake3::hash(name));
        fs::write(folder.path().join("notes"), [0; 5000]).unwrap();
        for key in [a, b] {
            cache.put(key, &[1; 1000]);
            File::open(cache.path(key)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        assert_eq!(cache.get(a), Some(vec![1; 1000]));
        cache.put(c, &[3; 1000]);
        assert_eq!([a, b, c].map(|key| cache.get(key).is_some()), [true, false, true]);
        assert!(folder.path().join("notes").exists());
    }
}
