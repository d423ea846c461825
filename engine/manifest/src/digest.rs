//! SHA-256, as lower-case hexadecimal.

use sha2::{Digest, Sha256};

/// The digest of a file's worth of bytes; `sha256sum` prints the same.
pub fn of(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// The digest of several parts, which does not confuse `["ab", "c"]` with `["a", "bc"]`.
pub fn of_parts<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex(&hasher.finalize())
}

/// 64 bits of [`of_parts`]: enough to notice that one case's input changed.
pub fn short<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    of_parts(parts)[..16].to_owned()
}

fn hex(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}
