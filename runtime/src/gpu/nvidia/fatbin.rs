//! Just enough of the fatbin container to leave its cubins out.
//!
//! The format is undocumented, so entries are copied whole and anything unexpected gives `None`.

const MAGIC: u64 = 0xba55_ed50;
const HEADER_SIZE: usize = 16;
const PTX_KIND: u64 = 1;

/// The same fatbin with its PTX alone, if it has both PTX and something else.
pub fn without_cubins(fatbin: &[u8]) -> Option<Vec<u8>> {
    if field(fatbin, 0, 4)? != MAGIC || field(fatbin, 6, 2)? != HEADER_SIZE as u64 {
        return None;
    }
    let entries = fatbin.get(HEADER_SIZE..)?.get(..field(fatbin, 8, 8)? as usize)?;
    let mut kept = Vec::new();
    let mut rest = entries;
    while !rest.is_empty() {
        let (kind, header, payload) = (field(rest, 0, 2)?, field(rest, 4, 4)?, field(rest, 8, 8)?);
        let size = header.checked_add(payload).filter(|&size| size > 0)?;
        let (entry, after) = rest.split_at_checked(size as usize)?;
        if kind == PTX_KIND {
            kept.extend_from_slice(entry);
        }
        rest = after;
    }
    (!kept.is_empty() && kept.len() < entries.len())
        .then(|| [&fatbin[..8], &(kept.len() as u64).to_le_bytes(), &kept].concat())
}

/// A little-endian number.
fn field(bytes: &[u8], offset: usize, size: usize) -> Option<u64> {
    let digits = bytes.get(offset..offset + size)?;
    Some(digits.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn container(entries: &[(u8, &[u8])]) -> Vec<u8> {
        let entry = |&(kind, payload): &(u8, &[u8])| {
            [&[kind, 0, 1, 1, 16, 0, 0, 0], &(payload.len() as u64).to_le_bytes(), payload].concat()
        };
        let body: Vec<u8> = entries.iter().flat_map(entry).collect();
        let size = (body.len() as u64).to_le_bytes();
        [&[0x50, 0xed, 0x55, 0xba, 1, 0, 16, 0], &size, &body[..]].concat()
    }

    #[test]
    fn only_the_ptx_is_kept() {
        let mixed = container(&[(2, b"cubin 80"), (1, b"ptx text"), (2, b"cubin 90")]);
        assert_eq!(without_cubins(&mixed), Some(container(&[(1, b"ptx text")])));
    }

    #[test]
    fn there_is_nothing_to_retry_without_both_kinds_or_with_damage() {
        assert_eq!(without_cubins(&container(&[(1, b"ptx text")])), None);
        assert_eq!(without_cubins(&container(&[(2, b"cubin 80")])), None);
        let mixed = container(&[(2, b"cubin 80"), (1, b"ptx text")]);
        assert!((0..mixed.len()).all(|length| without_cubins(&mixed[..length]).is_none()));
    }
}
